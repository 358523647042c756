package dev.muster.provider.kubernetes;

import dev.muster.model.Credentials;
import dev.muster.model.Profile;
import dev.muster.model.Run;
import dev.muster.model.Settings;
import dev.muster.provider.FeatureContract;
import org.junit.jupiter.api.Tag;

/** A real control plane, and no rights but those of the documented role. */
@Tag("backends")
class KubernetesContractTest extends FeatureContract {
    private ControlPlane plane;

    @Override
    protected Settings settings() {
        plane = ControlPlane.shared();
        Credentials.Kubernetes credentials = LinkBench.token(plane, plane.token());
        LinkBench.serve(vertx, () -> credentials);
        return LinkBench.SETTINGS;
    }

    @Override
    protected Profile profile() {
        return LinkBench.profile("contract-uid", 1, plane.url(), null);
    }

    @Override
    protected boolean runsPrograms() {
        return false;
    }

    @Override
    protected Run lastingRun() {
        return LinkBench.run("web");
    }
}
