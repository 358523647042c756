package dev.muster.provider;

import dev.muster.bus.CredentialsBus;
import dev.muster.model.Credentials;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cluster's credentials. Ask before each poll, and sign in anew when they differ from the last: that is how they are rotated. */
public final class CredentialSource {
    private final Vertx vertx;
    private final Supplier<@Nullable Key> config;
    private @Nullable Credentials last;

    public CredentialSource(Vertx vertx, Profile profile) {
        this(
                vertx,
                () -> profile.spec().providerConfig() == null
                        ? null
                        : new Key(profile.cluster().namespace(), profile.spec().providerConfig()));
    }

    /** Takes the key of a {@code ProviderConfig}. */
    public CredentialSource(Vertx vertx, Supplier<@Nullable Key> config) {
        this.vertx = vertx;
        this.config = config;
    }

    /**
     * While Muster cannot look them up, it gives the last that it gave. A failure is no fault of the cluster, so a poll
     * must turn it into {@link dev.muster.model.Probe.Unwatchable}.
     */
    public Future<Credentials> current() {
        Key key = config.get();
        if (key == null) return Future.failedFuture("It has no spec.providerConfig.");
        return CredentialsBus.OF.ask(vertx.eventBus(), key).transform(result -> {
            if (result.failed())
                return last != null
                        ? Future.succeededFuture(last)
                        : Future.failedFuture("Its credentials cannot be looked up yet.");
            return result.result()
                    .fold(
                            found -> {
                                last = found;
                                return Future.succeededFuture(found);
                            },
                            problem -> Future.failedFuture(problem.detail()));
        });
    }
}
