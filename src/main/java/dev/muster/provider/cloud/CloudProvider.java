package dev.muster.provider.cloud;

import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;

/** A provider whose clusters are cloud accounts. It has only to give its name and its {@link #cloud}. */
public interface CloudProvider extends Provider {
    /** The same one at every call. */
    CloudClusters clusters();

    @Override
    default boolean selfReporting() {
        return false;
    }

    @Override
    default boolean livesInServer(Settings settings) {
        return true;
    }

    @Override
    default Future<?> start(Vertx vertx, Settings settings) {
        return clusters().start(vertx, settings);
    }

    @Override
    default ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return clusters().link(profile);
    }
}
