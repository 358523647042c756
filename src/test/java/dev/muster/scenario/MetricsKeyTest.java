package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.workload.MetricsKeys;
import dev.muster.model.Assignment;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Secret;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricsKeyTest {
    private static final String PUSHING = "autoscale: {min: 1, max: 4, metrics: {queue: 10}}";

    private final World world = World.withClusters("east");

    @Test
    void aKeyOpensOneInstanceOutlastsARestartOfMusterAndEndsWithTheInstance() {
        Instance web = world.workload("web", PUSHING).instance("web");
        Instance api = world.workload("api", PUSHING).instance("api");
        String key = variable(web, "MUSTER_METRICS_KEY");
        world.restartAfter(Duration.ofMinutes(1));

        assertThat(variable(web, "MUSTER_METRICS_URL"))
                .endsWith(
                        "/metadata/v1/namespaces/default/instances/" + web.key().name() + "/metrics");
        assertThat(List.of(opens(web, key), opens(api, key), opens(web, ""))).containsExactly(true, false, false);

        world.accepted(new Command.SetHalt(web.key(), InstanceStatus.Halt.RESTART));
        assertThat(opens(web, key)).isFalse();
    }

    @Test
    void onlyAWorkloadWithSomethingToPushGetsOneAndIsToldOfInstancesThatHaveNone() {
        world.workload("web", "autoscale: {max: 4, cpu: 50}");
        assertThat(assignment(world.instance("web")).run().env()).isEmpty();
        assertThat(world.database.all(Secret.class)).isEmpty();

        assertThat(world.accepted(World.put("web", PUSHING)).warnings())
                .singleElement()
                .asString()
                .contains("muster restart");
        world.accepted(new Command.SetHalt(world.instance("web").key(), InstanceStatus.Halt.RESTART));
        assertThat(opens(world.instance("web"), variable(world.instance("web"), "MUSTER_METRICS_KEY")))
                .isTrue();
    }

    @Test
    void aClusterThatTakesNoSecretsStillRunsIt() {
        world.remote("old").supports = List.of();
        world.cluster("old", "").workload("web", PUSHING + ", placement: {where: {cluster: [old]}}");

        assertThat(world.remote("old").started)
                .singleElement()
                .matches(start -> start.secrets().isEmpty());
    }

    @Test
    void theSeedCannotBeSetAndDeletingItByForceRevokesEveryKey() {
        Instance web = world.workload("web", PUSHING).instance("web");
        world.refused(World.put(Kind.SECRET, "muster.metrics", "data: {seed: known}"));
        world.refused(new Command.Delete(Kind.SECRET, World.key("muster.metrics"), false));

        world.accepted(new Command.Delete(Kind.SECRET, World.key("muster.metrics"), true));

        assertThat(world.advanceSeconds(11).database.all(Secret.class)).hasSize(1);
        assertThat(opens(web, variable(web, "MUSTER_METRICS_KEY"))).isFalse();
    }

    private boolean opens(Instance instance, String key) {
        return MetricsKeys.admit(world.situation(), instance.key(), key) instanceof Outcome.Ok;
    }

    private String variable(Instance instance, String name) {
        Assignment given = assignment(instance);
        return given.run().env().stream()
                .filter(variable -> variable.name().equals(name))
                .map(given::valueOf)
                .findFirst()
                .orElseThrow();
    }

    private Assignment assignment(Instance instance) {
        return world.remote("east").running.get(instance.uid()).assignment();
    }
}
