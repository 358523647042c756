package dev.muster.provider.kubernetes.client;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.rpc.dial.Dialer;
import dev.muster.testing.Loopback;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Muster's own slowness ends in an answer, which a poll can tell from the cluster's silence. */
class SignInTest {
    private final Vertx vertx = Vertx.vertx();
    private final Context loop = vertx.getOrCreateContext();
    private final ApiServer api = new ApiServer(
            vertx,
            new Dialer(vertx, Loopback.ONLY),
            ServerAddress.parse("http://127.0.0.1:6443"),
            Duration.ofSeconds(60));
    private Promise<Credentials> lookup = Promise.promise();
    private final SignIn signIn = new SignIn(
            vertx, vertx.createSharedWorkerExecutor("programs"), api, () -> lookup.future(), Duration.ofMillis(20));

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void aSlowLookUpIsNotYetAtFirstAndLaterLeavesTheLastCredentialsInUse() {
        assertThatThrownBy(() -> onLoop(signIn::renew)).hasCauseInstanceOf(NotYet.class);

        var token = new Credentials.Kubernetes(null, null, false, new Confidential("a"), null, null, null);
        loop.runOnContext(now -> lookup.complete(new Credentials(null, token, null, null)));
        eventually(() -> onLoop(signIn::held));

        lookup = Promise.promise();
        onLoop(signIn::renew);
        assertThat(api.logins()).isEqualTo(1);
    }

    @Test
    void credentialsOfAnotherKindAreUnusable() {
        lookup.complete(new Credentials(null, null, new Credentials.Proxy(null), null));
        assertThatThrownBy(() -> onLoop(signIn::renew))
                .hasCauseInstanceOf(Unusable.class)
                .hasMessageContaining("no spec.kubernetes");
    }

    private void onLoop(Supplier<Future<Void>> step) {
        await(Future.<Void>future(result -> loop.runOnContext(now -> step.get().onComplete(result))));
    }
}
