package dev.muster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RotationTest {
    private final Rotation<String> rotation = new Rotation<>();
    private final Promise<Void> first = Promise.promise();
    private final List<String> ran = new ArrayList<>();

    @Test
    void aJobWaitsForOneOfEachOtherOwnerHoweverLongTheirLines() {
        rotation.run("noisy", first::future);
        for (int i = 0; i < 50_000; i++) note("noisy");
        note("quiet");
        note("quiet");
        assertThat(ran).isEmpty();

        first.complete();

        assertThat(ran.subList(0, 4)).containsExactly("quiet", "noisy", "quiet", "noisy");
        assertThat(ran).hasSize(50_002);
    }

    @Test
    void aJobThatFailsOrThrowsHoldsUpNoOther() {
        Future<Void> failing = rotation.run("a", first::future);
        Future<Void> throwing = rotation.run("a", () -> {
            throw new IllegalStateException("thrown");
        });
        note("a");

        first.fail("failed");

        assertThat(failing.cause()).hasMessage("failed");
        assertThat(throwing.cause()).hasMessage("thrown");
        assertThat(ran).containsExactly("a");
    }

    private void note(String owner) {
        rotation.run(owner, () -> Future.succeededFuture(ran.add(owner)));
    }
}
