package dev.muster.service.rest;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.Gate;
import dev.muster.format.SettingsReader;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.stream.Stream;

/** The HTTP port with no other part behind it, so that a test can stand in for those. Its token is {@code secret}. */
final class LonePort {
    private LonePort() {}

    /** Gives the port's number. */
    static int open(Vertx vertx, Limits limits, String... settings) {
        String[] all = Stream.concat(Stream.of("http.address=127.0.0.1:0"), Stream.of(settings))
                .toArray(String[]::new);
        var rest = new RestVerticle(SettingsReader.with(all), new Gate("secret"), null, List.of(), limits);
        await(vertx.deployVerticle(rest));
        return rest.port();
    }
}
