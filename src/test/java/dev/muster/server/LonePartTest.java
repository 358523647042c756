package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.format.SettingsReader;
import org.junit.jupiter.api.Test;

class LonePartTest {
    @Test
    void aPartDoesNotListenBeyondLoopbackWithoutAToken() {
        assertRefused(LonePart.Role.SCHEDULER, "scheduler.token must be set", "grpc.address=0.0.0.0:0");
    }

    @Test
    void aShortTokenIsNoSeedForACertificate() {
        assertRefused(
                LonePart.Role.SCHEDULER,
                "32 random characters or more",
                "grpc.address=0.0.0.0:0",
                "scheduler.token=short");
    }

    @Test
    void aCollectorNeedsItsServer() {
        assertRefused(LonePart.Role.COLLECTOR, "Set controller.address", "grpc.address=127.0.0.1:0");
    }

    private static void assertRefused(LonePart.Role role, String message, String... setting) {
        try (var part = new LonePart(role, SettingsReader.with(setting))) {
            assertThatThrownBy(part::start).isInstanceOf(StartFailure.class).hasMessageContaining(message);
        }
    }
}
