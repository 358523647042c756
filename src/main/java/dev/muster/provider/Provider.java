package dev.muster.provider;

import dev.muster.model.CloudAccount;
import dev.muster.model.Credentials;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One kind of cluster. An implementation has a public constructor without arguments. */
public interface Provider {
    /** What users write in {@code spec.provider}. */
    String name();

    /** Whether its clusters report on themselves and their instances, so that Muster dials nothing. */
    boolean selfReporting();

    /** Whether only the server's own process can reach its clusters, so that a collector apart must poll through it. */
    default boolean livesInServer(Settings settings) {
        return false;
    }

    /** Called once in each server, before any link is made, to deploy what the links share. */
    Future<?> start(Vertx vertx, Settings settings);

    /** Does no I/O, and must be cheap: the collector and the dispatcher each keep a link to every cluster. */
    ClusterLink link(Vertx vertx, Settings settings, Profile profile);

    /** For a provider that makes machines. It does no I/O. The credentials are absent if the account names none. */
    default Optional<Cloud> cloud(
            Vertx vertx, Settings settings, CloudAccount account, @Nullable Credentials credentials) {
        return Optional.empty();
    }
}
