package dev.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Bytes;
import dev.muster.model.Resources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GaugeTest {
    private static final long GIB = Bytes.GIB;

    @Test
    void measuresTheRealHost(@TempDir Path data) {
        Gauge.Reading inventory = new Gauge(data, Resources.NONE).measure(0);

        assertThat(inventory.total().get(Resources.CPU))
                .isEqualTo(Runtime.getRuntime().availableProcessors() * 1000L);
        assertThat(inventory.total().get(Resources.MEMORY)).isGreaterThan(100 * Bytes.MIB);
        assertThat(inventory.total().get(Gauge.DISK))
                .isBetween(
                        data.toFile().getTotalSpace() - Bytes.MIB, data.toFile().getTotalSpace());
        assertThat(inventory.total().covers(inventory.usedByOthers())).isTrue();
        assertThat(inventory.usedByOthers().has(Resources.CPU)).isFalse();
    }

    @Test
    void aLimitLowersTheOfferAndNeverRaisesIt(@TempDir Path data) {
        Gauge.Reading inventory = new Gauge(data, Resources.of(1_000_000_000, 16 * Bytes.MIB)).measure(0);

        assertThat(inventory.total().get(Resources.CPU))
                .isEqualTo(Runtime.getRuntime().availableProcessors() * 1000L);
        assertThat(inventory.total().get(Resources.MEMORY)).isEqualTo(16 * Bytes.MIB);
        assertThat(inventory.usedByOthers().get(Resources.MEMORY)).isZero();
    }

    @Test
    void noiseAroundAnyLevelNeverChangesTheReport() {
        var random = new Random(7);
        for (long middle = 0; middle <= 15 * GIB; middle += GIB / 10) {
            var level = new CoarseLevel();
            var reported = new ArrayList<Long>();
            for (int i = 0; i < 200; i++) {
                long report = level.follow(middle + random.nextLong(GIB / 2), 16 * GIB);
                if (reported.isEmpty() || reported.get(reported.size() - 1) != report) reported.add(report);
            }
            assertThat(reported).hasSize(1);
        }
    }

    @Test
    void aRealChangeIsFollowedBothWays() {
        var level = new CoarseLevel();

        assertThat(level.follow(GIB + 1, 16 * GIB)).isEqualTo(2 * GIB);
        assertThat(level.follow(5 * GIB - 1, 16 * GIB)).isEqualTo(5 * GIB);
        assertThat(level.follow(3 * GIB, 16 * GIB)).isEqualTo(3 * GIB);
        assertThat(level.follow(-GIB, 16 * GIB)).isZero();
    }
}
