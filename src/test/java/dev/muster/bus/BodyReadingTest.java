package dev.muster.bus;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.limits.Holder;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BodyReadingTest {
    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void stop() {
        await(vertx.close());
    }

    @Test
    void onlyASmallBodyWithoutAliasesIsParsedOnTheEventLoop() {
        assertThat(isParsedOnEventLoop("{a: [1, 2], b: [1, 2]}")).isTrue();
        assertThat(isParsedOnEventLoop("{a: &both [1, 2], b: *both}")).isFalse();
        assertThat(isParsedOnEventLoop("a".repeat(BodyReading.SMALL_BYTES + 1))).isFalse();
    }

    private boolean isParsedOnEventLoop(String text) {
        byte[] content = text.getBytes(StandardCharsets.UTF_8);
        var body = new BodyReading.Body<Boolean>(
                Holder.STRANGERS, content.length, () -> content, bytes -> Context.isOnEventLoopThread(), parsed -> 0);
        Promise<Boolean> where = Promise.promise();
        vertx.runOnContext(started -> new BodyReading(vertx)
                .<Boolean, Boolean>read(body, Future::succeededFuture, busy -> Future.failedFuture(busy.detail()))
                .onComplete(where));
        return await(where.future());
    }
}
