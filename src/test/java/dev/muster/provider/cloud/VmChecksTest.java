package dev.muster.provider.cloud;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.testing.Loopback;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class VmChecksTest {
    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private final VmChecks checks = new VmChecks(vertx, Loopback.ONLY);
    private volatile int status = 503;

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void aVmIsReadyWhileItsPageOrPortAnswers() {
        HttpServer server = await(vertx.createHttpServer()
                .requestHandler(request -> request.response()
                        .setStatusCode(request.path().equals("/up") ? status : 404)
                        .end())
                .listen(0, "127.0.0.1"));
        Guest page = guest("\"http\": {\"port\": \"web\", \"path\": \"/up\"}", server.actualPort());
        Guest port = guest("\"tcp\": {\"port\": \"web\"}", server.actualPort());

        assertThat(latest("page", page)).as("before the first answer").isEmpty();
        eventually(() -> assertThat(latest("page", page)).contains("Its readiness check fails: status 503"));
        status = 204;
        eventually(() -> assertThat(latest("page", page)).contains(""));
        eventually(() -> assertThat(latest("port", port)).contains(""));
        await(server.close());
        eventually(() -> assertThat(latest("port", port).orElseThrow()).contains("refused"));
    }

    private Optional<String> latest(String uid, Guest guest) {
        Promise<Optional<String>> answer = Promise.promise();
        context.runOnContext(now -> answer.complete(
                checks.latest(uid, "127.0.0.1", guest, guest.assignment().run().readiness())));
        return await(answer.future());
    }

    private static Guest guest(String check, int port) {
        Run run = Json.read(
                "{\"vm\": {\"image\": \"i\"}, \"ports\": [{\"name\": \"web\", \"port\": %d}], \"readiness\": {%s, \"interval\": \"50ms\"}}"
                        .formatted(port, check),
                Run.class);
        return new Guest(
                new Assignment(new Berth(new Ref("default", "vm", "vm"), null), "web", 0, run, Resources.NONE));
    }
}
