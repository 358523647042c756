package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Kind;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;

/** Random commands and faults. The database checks for overcommit throughout; once the faults stop, all must converge. */
@Tag("backends")
class ChurnTest {
    private static final List<String> CLUSTERS = List.of("a", "b", "c", "d");
    private static final List<String> MODES = List.of("replace", "atMostOne", "never");

    private static final List<String> ROLLOUTS = List.of(
            "",
            "order: stopFirst",
            "maxSurge: 2, maxUnavailable: 1",
            "deadline: 20s, autoRollback: true",
            "maxUnavailable: 1, waves: [{share: 1, soak: 5s}]");

    @Property(tries = 150, seed = "20300101")
    void fleetConvergesWithNothingLeaked(@ForAll long seed) {
        var random = new Random(seed);
        var world = new World();
        for (String cluster : CLUSTERS) {
            world.remote(cluster).nodes = 1 + random.nextInt(2);
            world.remote(cluster).startDelay = Duration.ofSeconds(random.nextInt(4));
            world.cluster(cluster, "capacity: {cpu: 8, memory: 8Gi}");
        }
        world.always(() -> {
            List<String> copies = CLUSTERS.stream()
                    .flatMap(cluster -> world.remote(cluster).running.values().stream())
                    .map(Remote.Copy::assignment)
                    .filter(copy -> !copy.workload().equals("replace"))
                    .map(copy -> copy.workload() + copy.index())
                    .toList();
            assertThat(copies).doesNotHaveDuplicates();
        });
        for (int step = 0; step < 40; step++) act(world, random);

        CLUSTERS.forEach(cluster -> heal(world.remote(cluster)));
        for (String cluster : CLUSTERS) {
            world.cluster(cluster, "capacity: {cpu: 128, memory: 64Gi}")
                    .accepted(cordon(cluster, Command.SetCordon.Step.UNCORDON));
        }
        world.advanceSeconds(200);
        world.database
                .all(Instance.class)
                .forEach(instance -> world.send(new Command.SetHalt(instance.key(), null), Terms.of("test")));
        world.advanceSeconds(200);
        assertThat(world.eventTypes()).doesNotContain(EventType.CLUSTER_STRAYS_FOUND);
        for (Workload workload : world.database.all(Workload.class)) {
            if (workload.status().code() == WaitCode.PINNED) continue;
            assertThat(workload.status().phase()).as(workload.status().reason()).isEqualTo(WorkloadPhase.READY);
            assertThat(world.runningOn(workload.metadata().name())).hasSize(workload.wanted());
        }
        assertThat(world.database.all(Instance.class))
                .hasSize(MODES.stream()
                        .mapToInt(mode -> world.runningOn(mode).size())
                        .sum());
    }

    private static void act(World world, Random random) {
        String workload = MODES.get(random.nextInt(MODES.size()));
        Remote remote = world.remote(CLUSTERS.get(random.nextInt(CLUSTERS.size())));
        Terms terms = Terms.of("test");
        switch (random.nextInt(19)) {
            case 0, 1, 2 ->
                world.send(
                        World.put(
                                workload,
                                "replicas: %d, resources: {cpu: %d}, run: {process: {command: [v%d]}}, failover: {mode: %s}, placement: {whenFull: %s, spread: [{by: cluster, max: %d}]}, rollout: {%s}"
                                        .formatted(
                                                random.nextInt(7),
                                                1 + random.nextInt(2),
                                                random.nextInt(3),
                                                workload,
                                                random.nextBoolean() ? "wait" : "refuse",
                                                2 + random.nextInt(4),
                                                ROLLOUTS.get(random.nextInt(ROLLOUTS.size())))),
                        terms);
            case 3 -> world.send(new Command.Delete(Kind.WORKLOAD, World.key(workload), false), terms);
            case 4, 5 -> remote.link = List.of(Remote.Link.values()).get(random.nextInt(3));
            case 6 -> heal(remote);
            case 7 -> remote.deadNodes.add("node-2");
            case 8 -> remote.crashes = assignment -> true;
            case 9 -> remote.running.clear();
            case 10 ->
                world.instances(workload).stream()
                        .findFirst()
                        .ifPresent(instance ->
                                world.send(new Command.Delete(Kind.INSTANCE, instance.key(), false), terms));
            case 11, 12 ->
                world.send(
                        cordon(
                                CLUSTERS.get(random.nextInt(CLUSTERS.size())),
                                List.of(Command.SetCordon.Step.values()).get(random.nextInt(4))),
                        terms);
            case 13 ->
                world.instances(workload).stream()
                        .findFirst()
                        .ifPresent(instance -> world.send(new Command.Move(instance.key(), null, false), terms));
            case 14 -> world.send(new Command.UndoRollout(World.key(workload), null), terms);
            case 15, 16, 17 -> {
                InstanceStatus.Halt halt = Arrays.asList(InstanceStatus.Halt.STOP, InstanceStatus.Halt.RESTART, null)
                        .get(random.nextInt(3));
                world.instances(workload).stream()
                        .skip(random.nextInt(2))
                        .findFirst()
                        .ifPresent(instance -> world.send(new Command.SetHalt(instance.key(), halt), terms));
            }
            default -> world.restartAfter(Duration.ofSeconds(random.nextInt(60)));
        }
        world.advanceSeconds(random.nextLong(4) * random.nextLong(15));
    }

    private static Command cordon(String cluster, Command.SetCordon.Step step) {
        return new Command.SetCordon(World.key(cluster), null, step, true);
    }

    private static void heal(Remote remote) {
        remote.link = Remote.Link.UP;
        remote.deadNodes.clear();
        remote.crashes = assignment -> false;
    }
}
