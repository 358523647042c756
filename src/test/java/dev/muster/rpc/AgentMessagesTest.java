package dev.muster.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.agent.Duties;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.InstancePhase;
import dev.muster.model.NetworkMap;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.provider.Draft;
import dev.muster.provider.Samples;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentMessagesTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Test
    void everyKindOfAssignmentSurvivesTheWire() {
        var env = List.of(new Run.Variable("A", "ü"), new Run.Variable("B", ""));
        var ports = List.of(new Run.Port("http", 80), new Run.Port("admin", null));
        var http = new Readiness(new Readiness.Http("http", "/up"), null, List.of(), SECOND, SECOND.multipliedBy(2));
        var tcp = new Readiness(null, new Readiness.Tcp("81"), List.of(), SECOND, SECOND);
        var command = new Readiness(null, null, List.of("true"), SECOND, SECOND);
        var always = Run.Restart.ALWAYS;

        for (Run run : List.of(
                new Run(
                        new Run.Command(List.of("server", "")),
                        null,
                        null,
                        env,
                        ports,
                        http,
                        always,
                        List.of(),
                        List.of(),
                        Run.Stop.STANDARD),
                new Run(
                        null,
                        new Run.Container("nginx", List.of("a"), List.of("b"), null),
                        null,
                        env,
                        ports,
                        tcp,
                        always,
                        List.of(),
                        List.of(),
                        Run.Stop.STANDARD),
                new Run(
                        null,
                        null,
                        new Run.Vm("debian", "data"),
                        env,
                        ports,
                        command,
                        always,
                        List.of(),
                        List.of(),
                        Run.Stop.STANDARD),
                new Run(
                        null,
                        null,
                        new Run.Vm("debian", null),
                        List.of(),
                        List.of(),
                        null,
                        always,
                        List.of(),
                        List.of(),
                        Run.Stop.STANDARD))) {
            var assignment =
                    new Assignment(new Berth(new Ref("ns", "web-0", "uid"), "node"), "web", 2, run, Resources.of(5, 7));

            assertThat(AgentMessages.read(AgentMessages.write(assignment), "node"))
                    .isEqualTo(assignment);
        }
    }

    @Test
    void everyFeatureSurvivesTheWire() {
        Assignment assignment = new Draft(Samples.berth("a", "node"), Duties.container("nginx", List.of(), List.of()))
                .pullSecret("ada", "hush")
                .secretVariable("A", "ü")
                .secretFile("key", "")
                .file("/etc/empty", "", "0400")
                .volume("web-0", "data")
                .job(Run.Restart.ON_FAILURE, 3)
                .grace(Duration.ZERO)
                .ports(new Run.Port("a", 1, Expose.NONE), new Run.Port("b", null, Expose.PUBLIC))
                .build();
        NetworkMap map = new NetworkMap(7, Samples.map(0, "shop", "web").endpoints(), true);

        assertThat(AgentMessages.read(AgentMessages.write(assignment), "node")).isEqualTo(assignment);
        assertThat(MapMessages.read(MapMessages.write(ToAgent.Authority.getDefaultInstance(), map)
                        .getMap()))
                .isEqualTo(map);
    }

    @Test
    void sightingsSurviveTheWire() {
        var sightings = List.of(
                new Sighting(
                        "a", InstancePhase.RUNNING, true, List.of(new Endpoint("http", "::1", 80)), 0, 3, 2, "why"),
                Sighting.of("b", InstancePhase.STOPPED, false));

        assertThat(AgentMessages.read(AgentMessages.write(sightings))).isEqualTo(sightings);
    }

    @Test
    void anUnknownPhaseFailsTheListAndIsNotLeftOut() {
        var newer = FromAgent.Sightings.newBuilder()
                .addItems(FromAgent.Sighting.newBuilder().setUid("a").setPhaseValue(99))
                .build();

        assertThatThrownBy(() -> AgentMessages.read(newer)).hasMessageContaining("phase 99");
    }
}
