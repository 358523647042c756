package dev.muster.provider.openstack;

import dev.muster.model.CloudAccount;
import dev.muster.model.Credentials;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.Cloud;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.provider.cloud.CloudClusters;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes machines on OpenStack. */
public final class OpenStackProvider implements Provider {
    private final CloudClusters clusters = new CloudClusters(this);

    @Override
    public String name() {
        return CloudAccount.OPENSTACK;
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    @Override
    public boolean livesInServer(Settings settings) {
        return true;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return clusters.start(vertx, settings);
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return clusters.link(profile);
    }

    @Override
    public Optional<Cloud> cloud(
            Vertx vertx, Settings settings, CloudAccount account, @Nullable Credentials credentials) {
        return Optional.ofNullable(credentials)
                .map(Credentials::openstack)
                .map(login -> new OpenStackCloud(vertx, settings, account.spec(), login));
    }
}
