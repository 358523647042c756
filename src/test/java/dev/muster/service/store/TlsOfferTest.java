package dev.muster.service.store;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.slowly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.TestDatabase;
import dev.muster.testing.Tunnel;
import io.vertx.core.Vertx;
import io.vertx.pgclient.SslMode;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TlsOfferTest {
    @Test
    void aSessionThatPrefersTlsAndGetsNoneHasOneSocket() {
        Database plain = TestDatabase.create();
        Vertx vertx = Vertx.vertx();
        try (var way = new Tunnel()) {
            way.leadTo(plain.address());
            var preferring =
                    new Database(way.address(), plain.name(), plain.user(), plain.password(), SslMode.PREFER, null);
            await(await(Sessions.alone(vertx, preferring).open())
                    .query("select 1")
                    .execute());
            // PostgreSQL itself ends a silent one after a minute.
            slowly(Duration.ofSeconds(20), () -> assertThat(way.connections()).isOne());
        } finally {
            await(vertx.close());
        }
    }
}
