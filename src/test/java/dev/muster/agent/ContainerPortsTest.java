package dev.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.container.Blueprint;
import dev.muster.model.Expose;
import dev.muster.model.Readiness;
import dev.muster.model.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerPortsTest {
    @Test
    void anUnexposedPortIsPublishedOnLoopbackOnly() {
        Run run = Duties.with(
                Duties.container("nginx", List.of(), List.of()),
                List.of(),
                List.of(new Run.Port("probe", 81, Expose.NONE)),
                null);

        assertThat(new ContainerPorts(run, false).published(Map.of("probe", 20_001)))
                .containsExactly(new Blueprint.Publication(20_001, 81, true));
    }

    private static final List<Run.Port> PORTS = List.of(new Run.Port("http", 80), new Run.Port("admin", null));

    @Test
    void everyPublishedPortIsPickedAndANumberedOneKeepsItsNumberInside() {
        var ports = new ContainerPorts(checkedOn("80"), false);
        var outside = Map.of("http", 20_001, "admin", 20_002);

        assertThat(ports.wishes()).containsExactly(new Ports.Wish("http", null), new Ports.Wish("admin", null));
        assertThat(ports.inside(outside)).isEqualTo(Map.of("http", 80, "admin", 20_002));
        assertThat(ports.published(outside))
                .containsExactly(
                        new Blueprint.Publication(20_001, 80, false), new Blueprint.Publication(20_002, 20_002, false));
        assertThat(ports.checked("80", outside).outside()).isEqualTo(20_001);
        assertThat(ports.checked("admin", outside).outside()).isEqualTo(20_002);
    }

    @Test
    void aPortThatOnlyTheCheckNamesIsPublishedOnLoopback() {
        var ports = new ContainerPorts(checkedOn("9000"), false);
        var outside =
                Map.of("http", 20_001, "admin", 20_002, ports.wishes().get(2).name(), 20_003);
        var forChecks = new Blueprint.Publication(20_003, 9000, true);

        assertThat(ports.published(outside)).hasSize(3).contains(forChecks);
        assertThat(ports.checked("9000", outside)).isEqualTo(forChecks);
    }

    @Test
    void inTheHostsNetworkPortsAreThoseOfAProcess() {
        var ports = new ContainerPorts(checkedOn("9000"), true);
        var outside = Map.of("http", 80, "admin", 20_002);

        assertThat(ports.wishes()).containsExactly(new Ports.Wish("http", 80), new Ports.Wish("admin", null));
        assertThat(ports.published(outside)).isEmpty();
        assertThat(ports.checked("9000", outside).outside()).isEqualTo(9000);
    }

    private static Run checkedOn(String port) {
        var check =
                new Readiness(null, new Readiness.Tcp(port), List.of(), Duration.ofSeconds(1), Duration.ofSeconds(1));
        return Duties.with(Duties.container("app", List.of(), List.of()), List.of(), PORTS, check);
    }
}
