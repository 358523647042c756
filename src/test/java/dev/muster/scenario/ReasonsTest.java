package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.control.Prune;
import dev.muster.core.rehearsal.Forecast;
import dev.muster.core.workload.Explainer;
import dev.muster.model.Explanation;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Plan;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReasonsTest {
    private static Explanation explain(World world, Kind kind, Key key) {
        return World.taken(Explainer.explain(world.rehearsal().situation(), kind, key));
    }

    @Test
    void instanceIsExplainedWithItsScoresAndTheRunnersUp() {
        var world = new World()
                .cluster("own", "price: 0.01, region: eu")
                .cluster("cloud", "price: 0.04, region: eu")
                .cluster("us", "");
        Key instance = world.workload("web", "placement: {where: {region: [eu]}}")
                .instance("web")
                .key();
        Explanation explanation = explain(world, Kind.INSTANCE, instance);
        assertThat(explanation.summary()).contains("is on own", "the runner-up is cloud");
        assertThat(explanation.candidates())
                .extracting(Explanation.Candidate::cluster)
                .containsExactly("own", "cloud");
        assertThat(explanation.candidates().get(0).score())
                .isEqualTo(world.instance("web").spec().score());
        assertThat(explanation.ruledOut())
                .containsExactly(new Explanation.RuledOut("region", 1, "outside where.region"));

        assertThat(explain(world.cluster("free", "region: eu"), Kind.INSTANCE, instance)
                        .summary())
                .contains("it is number 2, and free is the best");
    }

    @Test
    void waitingWorkloadIsExplainedWithEachFiltersCountAndTheNearestMiss() {
        var world = new World()
                .cluster("ams-1", "capacity: {memory: 6Gi}")
                .cluster("ams-2", "capacity: {memory: 1Gi}")
                .cluster("odd", "taints: [{key: gpu}]")
                .cluster("dead", "");
        world.link(Remote.Link.DOWN, "dead")
                .advanceSeconds(5)
                .workload("web", "resources: {memory: 8Gi}, placement: {whenFull: wait}");
        Explanation explanation = explain(world, Kind.WORKLOAD, World.key("web"));
        assertThat(explanation.nearestMiss()).isEqualTo("ams-1 lacks 2Gi of memory");
        assertThat(explanation.ruledOut())
                .extracting(out -> out.filter() + " " + out.clusters())
                .containsExactly("notReady 1", "taint 1", "room 2");
    }

    @Test
    void workloadThatWaitsForAnotherNamesItUntilThatHasAnInstance() {
        var world = World.withClusters("a", "b")
                .workload("cache", "placement: {where: {cluster: [a]}, with: [{workload: db}], whenFull: wait}");
        assertThat(world.status("cache").reason()).contains("must be with workload db, which has no instance");
        assertThat(world.workload("db", "placement: {where: {cluster: [b]}}")
                        .status("cache")
                        .reason())
                .contains("There is no place")
                .doesNotContain("has no instance");
    }

    @Test
    void clusterThatRanOutOfAFlavorIsANearerMissThanOneThatNeverHadIt() {
        var world = World.withClusters("a").workload("vm", "resources: {flavors: [big]}, placement: {whenFull: wait}");
        assertThat(explain(world, Kind.WORKLOAD, World.key("vm")).nearestMiss())
                .isEqualTo("a does not offer flavor big");
        world.cluster("b", "capacity: {flavors: {big: 1}}");
        assertThat(explain(world, Kind.WORKLOAD, World.key("vm")).nearestMiss()).isEqualTo("b has no flavor big left");
    }

    @Test
    void planForetellsWhatApplyThenDoes() {
        var world = World.withClusters("a").workload("web", "replicas: 2");
        String web = "replicas: 3, run: {process: {command: [two]}}, rollout: {waves: [{share: 1, soak: 1m}]}";
        String cache = "placement: {with: [{workload: db}]}";
        String db = "placement: {where: {cluster: [b]}}";
        List<Resource> files = List.of(
                ((Command.Put) World.put("cache", cache)).resource(),
                ((Command.Put) World.put("db", db)).resource(),
                ((Command.Put) World.put("huge", "replicas: 99")).resource(),
                World.document(Kind.CLUSTER, "b", "", "provider: fake, capacity: {cpu: 4, memory: 16Gi}"),
                ((Command.Put) World.put("web", web)).resource());
        Forecast forecast =
                Forecast.of(world.rehearsal(), Principal.ADMINISTRATOR, files, Ownership.NONE, Prune.NOTHING);
        assertThat(forecast.steps())
                .extracting(step -> step.reply() instanceof Outcome.Ok)
                .containsExactly(true, true, false, true, true);
        assertThat(forecast.stops()).containsExactly(new Plan.Instances("default", "web", "a", "default", 2));

        world.cluster("b", "")
                .workload("db", db)
                .workload("web", web)
                .workload("cache", cache)
                .advanceSeconds(90);
        List<String> foretold = forecast.starts().stream()
                .flatMap(row -> Collections.nCopies(row.count(), row.workload() + "@" + row.cluster()).stream())
                .toList();
        assertThat(world.database.all(Instance.class))
                .extracting(instance ->
                        instance.spec().workload() + "@" + instance.spec().cluster())
                .containsExactlyInAnyOrderElementsOf(foretold);
    }
}
