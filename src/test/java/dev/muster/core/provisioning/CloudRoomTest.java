package dev.muster.core.provisioning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.format.Json;
import dev.muster.model.Bytes;
import dev.muster.model.Flavor;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Provision;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Stock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CloudRoomTest {
    private static final Flavor SMALL = new Flavor("1", "small", Resources.of(1000, 2 * Bytes.GIB), true);
    private static final Flavor ARM = new Flavor("2", "arm", Resources.of(2000, 2 * Bytes.GIB), false);
    private static final Flavor LARGE = new Flavor("3", "large", Resources.of(4000, 8 * Bytes.GIB), true);

    @Test
    void aMachineCountsOnceAndWhatItHasBeyondItsReservationIsOthers() {
        var reserved = Resources.of(Map.of("cpu", 500L, "flavor/large", 1L));
        MachineMark mark = MachineMark.parse(new MachineMark("i", "c", "u", reserved).text())
                .orElseThrow();
        var ours = new Holdings(List.of(new Machine("m", "m", mark, Machine.State.RUNNING, null, "")), List.of());

        Room room = CloudRoom.of(stock(5000, 3L), ours);
        assertThat(room.usedByOthers().get("cpu")).isEqualTo(4500);
        assertThat(room.total().asMap()).containsEntry("flavor/large", 2L).containsEntry("flavor/small", 3L);
        assertThat(CloudRoom.of(stock(5000, 0L), ours).usedByOthers().get("cpu"))
                .isEqualTo(9500);
    }

    @Test
    void withoutANamedFlavorTheSmallestThatFitsIsTaken() {
        assertThat(CloudRoom.flavorFor(stock(0, null), Resources.NONE)).contains(SMALL);
        assertThat(CloudRoom.flavorFor(stock(0, null), Resources.of(1500, 0))).contains(LARGE);
        assertThat(CloudRoom.flavorFor(stock(0, null), Resources.of(Map.of("flavor/arm", 1L))))
                .contains(ARM);
        assertThat(CloudRoom.flavorFor(stock(0, null), Resources.of(5000, 0))).isEmpty();
    }

    @Test
    void aClusterNeedsItsFlavorsCoresAndMachines() {
        Provision spec = Json.read(
                "{\"masters\": 2, \"workers\": 2, \"masterFlavor\": \"large\", \"workerFlavor\": \"1\", \"template\": \"t\"}",
                Provision.class);
        assertThat(CloudRoom.obstacle(stock(0, 4L), spec)).isEmpty();
        assertThat(CloudRoom.obstacle(stock(1000, 4L), spec).orElseThrow()).contains("quota lacks 1");
        assertThat(CloudRoom.obstacle(stock(0, 3L), spec).orElseThrow()).contains("needs 4 machines", "3 left");
        assertThat(CloudRoom.obstacle(
                        new Stock(Resources.NONE, Resources.NONE, null, List.of(SMALL), true, null), spec))
                .contains("The cloud has no flavor large. It has: small.");
    }

    @Test
    void machinesFitTogetherOnlyWithinTheirNumberAndTheirCores() {
        assertThat(CloudRoom.hasRoomFor(stock(2000, 2L), List.of(LARGE.size(), LARGE.size())))
                .isTrue();
        assertThat(CloudRoom.hasRoomFor(stock(3000, 2L), List.of(LARGE.size(), LARGE.size())))
                .isFalse();
        assertThat(CloudRoom.hasRoomFor(stock(0, 1L), List.of(SMALL.size(), SMALL.size())))
                .isFalse();
    }

    private static Stock stock(long usedMillis, Long machinesLeft) {
        return new Stock(
                Resources.of(Map.of("cpu", 10_000L)),
                Resources.of(usedMillis, 0),
                machinesLeft,
                List.of(LARGE, ARM, SMALL),
                true,
                null);
    }
}
