package dev.muster.provider.vsphere;

import dev.muster.model.CloudAccount;
import dev.muster.model.Credentials;
import dev.muster.model.Settings;
import dev.muster.provider.Cloud;
import dev.muster.provider.cloud.CloudClusters;
import dev.muster.provider.cloud.CloudProvider;
import io.vertx.core.Vertx;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes machines on vSphere. */
public final class VsphereProvider implements CloudProvider {
    private final CloudClusters clusters = new CloudClusters(this);

    @Override
    public String name() {
        return CloudAccount.VSPHERE;
    }

    @Override
    public CloudClusters clusters() {
        return clusters;
    }

    @Override
    public Optional<Cloud> cloud(
            Vertx vertx, Settings settings, CloudAccount account, @Nullable Credentials credentials) {
        return Optional.ofNullable(credentials)
                .map(Credentials::vsphere)
                .map(login -> new VsphereCloud(vertx, settings, account.spec(), login));
    }
}
