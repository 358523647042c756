package dev.muster.provider.nodes;

import dev.muster.agent.ContainerOptions;
import dev.muster.model.Run;
import dev.muster.testing.TestImage;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The same agents, with real containers. */
@Tag("backends")
class ContainerContractTest extends NodesContractTest {
    @Override
    protected ContainerOptions containers() {
        return new ContainerOptions(List.of("podman"), true);
    }

    @Override
    protected Run lastingRun() {
        Run process = super.lastingRun();
        var container = new Run.Container(
                TestImage.name(),
                List.of("sh", "-c"),
                List.of("trap exit TERM; echo one; : >up; sleep 600 & wait"),
                null);
        return new Run(
                null,
                container,
                null,
                process.env(),
                process.ports(),
                process.readiness(),
                process.restart(),
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
    }
}
