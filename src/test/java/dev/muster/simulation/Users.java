package dev.muster.simulation;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.model.Application;
import dev.muster.model.Berth;
import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Ref;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Spelling;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import dev.muster.scenario.RandomTree;
import dev.muster.scenario.World;
import dev.muster.simulation.check.Checker;
import dev.muster.simulation.check.Promises;
import dev.muster.simulation.check.Receipts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** People who change workloads, applications and clusters at random. They see only what is stored, and never wait for a reply. */
final class Users {
    private static final List<String> WORKLOADS =
            List.of("web", "api", "solo", "pair", "vault", "cache", "site", "host", "batch");
    private static final Map<String, Integer> AT_MOST_ONE = Map.of("solo", 1, "pair", 2, "vault", 2, "batch", 3);
    private static final int AMPLE_CORES = 200;

    final Promises promises;
    private final Simulation world;
    private final Timeline time;
    private final Map<String, RandomTree> applications = new TreeMap<>();
    private int writes;

    Users(Simulation world) {
        this.world = world;
        time = world.time;
        var waitsFor = new HashMap<String, Map<String, Integer>>();
        for (String name : List.of("shop", "mail")) {
            var tree = new RandomTree(time.random, name.equals("shop") ? 2 : 0);
            applications.put(name, tree);
            tree.waitsFor.forEach((alias, earlier) ->
                    earlier.forEach(each -> waitsFor.computeIfAbsent(name + "." + alias, none -> new TreeMap<>())
                            .put(name + "." + each, tree.minimums.get(each))));
        }
        var atMostOne = new HashMap<>(AT_MOST_ONE);
        applications.get("mail").minimums.forEach((alias, minimum) -> atMostOne.put("mail." + alias, minimum));
        promises = new Promises(waitsFor, atMostOne);
    }

    void begin() {
        world.sites.names.forEach(this::putCluster);
        time.after(1000, () -> {
            putApplication(time.pick(List.of("shop", "shop", "mail")));
            putWorkload("solo");
            putWorkload(time.pick(WORKLOADS));
        });
    }

    void act() {
        String cluster = time.pick(world.sites.names);
        String workload = time.pick(WORKLOADS);
        String application = time.pick(List.copyOf(applications.keySet()));
        switch (time.random.nextInt(20)) {
            case 0, 1, 2, 3, 4 -> putWorkload(workload);
            case 5, 6, 7 -> any(Workload.class).ifPresent(this::change);
            case 8, 9, 10 -> any(Instance.class).ifPresent(instance -> change(instance, cluster));
            case 11, 12 -> putApplication(application);
            case 13 -> {
                if (time.oneIn(2))
                    send("rotate the key of " + application, new Command.RotateKey(World.key(application)));
                else delete(Kind.APPLICATION, World.key(application), time.oneIn(3));
            }
            case 14, 15 -> putCluster(cluster);
            case 16, 17 ->
                cordon(cluster, time.oneIn(3) ? "node-1" : null, time.pick(List.of(Command.SetCordon.Step.values())));
            case 18 -> {
                if (time.oneIn(2)) delete(Kind.CLUSTER, World.key(cluster), time.oneIn(2));
                else send("remove the strays of " + cluster, new Command.RemoveStrays(World.key(cluster)));
            }
            default -> {
                switch (time.random.nextInt(4)) {
                    case 0 -> send("resume failover", new Command.ResumeFailover());
                    case 1 -> put(Kind.SCHEDULER, "extra", "");
                    case 2 -> delete(Kind.SCHEDULER, Key.global("extra"), false);
                    default -> any(Volume.class).ifPresent(volume -> delete(Kind.VOLUME, volume.key(), false));
                }
            }
        }
    }

    /** Takes back what users have put in the way, which Muster must not do by itself. It restarts and replaces nothing. */
    void relent() {
        for (String name : world.sites.names) {
            var cluster = (Cluster) world.stored(Kind.CLUSTER, World.key(name)).orElse(null);
            if (cluster == null || cluster.spec().capacity().get(Resources.CPU) < AMPLE_CORES * 1000L)
                putCluster(name, AMPLE_CORES);
            if (cluster == null) continue;
            if (cluster.status().deleting()) cordon(name, null, Command.SetCordon.Step.UNCORDON);
            cluster.status().cordons().forEach(cordon -> cordon(name, cordon.node(), Command.SetCordon.Step.UNCORDON));
            if (!cluster.status().strays().isEmpty())
                send("remove the strays of " + name, new Command.RemoveStrays(cluster.key()));
        }
        for (Workload workload : world.stored(Workload.class)) {
            RolloutStatus rollout = workload.status().rollout();
            if (rollout != null)
                send("resume the rollout of " + workload.key(), new Command.PauseRollout(workload.key(), false));
        }
        for (Instance instance : world.stored(Instance.class)) {
            if (instance.status().halt() == InstanceStatus.Halt.STOP)
                send("start " + instance.key(), new Command.SetHalt(instance.key(), null));
            if (instance.status().move() != null)
                send("cancel the move of " + instance.key(), new Command.Move(instance.key(), null, true));
        }
    }

    void clearAway() {
        world.stored(Application.class).forEach(application -> delete(Kind.APPLICATION, application.key(), false));
        world.stored(Workload.class).stream()
                .filter(workload -> workload.status().part() == null)
                .forEach(workload -> delete(Kind.WORKLOAD, workload.key(), false));
        world.stored(Volume.class).forEach(volume -> delete(Kind.VOLUME, volume.key(), false));
    }

    void answered(Receipts.Write write, Outcome<Reply> reply) {
        time.note("user", () -> write + ": " + reply.fold(Reply::effect, problem -> "refused. " + problem.detail()));
        Receipts receipts = world.checker.receipts;
        if (reply instanceof Outcome.Ok<Reply> ok) receipts.acknowledged(write, Claims.warnedOf(ok.value()));
        else receipts.refused(write);
    }

    /** What is left behind by force runs on as a stray. One with a volume is ended by hand, before another opens its data. */
    void hear(Event event) {
        if (event.type() == EventType.INSTANCE_ABANDONED
                && List.of("vault", "cache").contains(event.data().workload()))
            switchOff(
                    new Ref(event.namespace(), event.name(), event.uid()),
                    event.data().cluster());
    }

    private void switchOff(Ref instance, String cluster) {
        world.sites.remote(cluster).stop(List.of(new Berth(instance, null)));
    }

    private void change(Workload workload) {
        Key key = workload.key();
        int most = AT_MOST_ONE.getOrDefault(key.name(), 3);
        switch (time.random.nextInt(6)) {
            case 0, 1 -> {
                int replicas = time.between(0, most);
                send("scale " + key + " to " + replicas, new Command.Scale(key, replicas));
            }
            case 2 -> send("undo the rollout of " + key, new Command.UndoRollout(key, null));
            case 3 -> {
                boolean paused = time.oneIn(2);
                send((paused ? "pause" : "resume") + " the rollout of " + key, new Command.PauseRollout(key, paused));
            }
            default -> delete(Kind.WORKLOAD, key, time.oneIn(3));
        }
    }

    private void change(Instance instance, String cluster) {
        Key key = instance.key();
        switch (time.random.nextInt(8)) {
            case 0, 1 -> delete(Kind.INSTANCE, key, time.oneIn(3));
            case 2 -> send("move " + key, new Command.Move(key, null, false));
            case 3 -> send("move " + key + " to " + cluster, new Command.Move(key, World.key(cluster), false));
            case 4 -> send("stop " + key, new Command.SetHalt(key, InstanceStatus.Halt.STOP));
            case 5 -> send("restart " + key, new Command.SetHalt(key, InstanceStatus.Halt.RESTART));
            default ->
                world.stored(Instance.class).stream()
                        .filter(each -> each.status().outOfContact())
                        .findFirst()
                        .ifPresent(this::release);
        }
    }

    /** A release is the operator's word that the instance is off for good, and this operator has seen to that. */
    private void release(Instance instance) {
        switchOff(instance.ref(), instance.spec().cluster());
        send("switch off and release " + instance.key(), new Command.Release(instance.key()));
    }

    private void putWorkload(String name) {
        String run = "run: {process: {command: [v%d]}, ports: [{name: http}], stop: {delay: %ds}"
                .formatted(time.between(1, 3), time.between(0, 1) * 2);
        String more = switch (name) {
            case "web" ->
                "}, rollout: {maxSurge: %d, maxUnavailable: %d}".formatted(time.between(1, 2), time.between(0, 1));
            case "api" ->
                "}, "
                        + time.pick(List.of(
                                "rollout: {order: stopFirst}",
                                "rollout: {autoRollback: true}",
                                "failover: {failback: {after: 10s}}",
                                "failover: {after: 5s}",
                                "failover: {mode: never}",
                                "disruption: {minReady: 1}"));
            case "solo", "pair" -> "}, failover: {mode: atMostOne}";
            case "vault" ->
                ", volumes: [{name: data, path: data}]}, failover: {mode: atMostOne}, deleteVolumes: " + time.oneIn(2);
            case "cache" -> ", volumes: [{name: data, path: data}]}, failover: {mode: replace, after: 5s}";
            case "site" -> "}, per: cluster";
            case "host" -> "}, per: node";
            default -> ", restart: never}, job: {parallelism: 2}, failover: {mode: atMostOne}";
        };
        boolean everywhere = more.contains("per:");
        put(
                Kind.WORKLOAD,
                name,
                "%s%s, replicas: %d, resources: {cpu: %dm}, placement: {whenFull: %s}"
                        .formatted(
                                run,
                                more,
                                time.between(1, everywhere ? 1 : AT_MOST_ONE.getOrDefault(name, 4)),
                                time.between(1, everywhere ? 1 : 3) * 500,
                                time.oneIn(3) ? "refuse" : "wait"));
    }

    /** Its members and their order stay. What they run, what they need and what a failure stops all change. */
    private void putApplication(String name) {
        put(
                Kind.APPLICATION,
                name,
                applications
                        .get(name)
                        .spec
                        .replace("min: ", name.equals("mail") ? "failover: {mode: atMostOne}, min: " : "min: ")
                        .replace("[one]", "[v" + time.between(1, 2) + "]")
                        .replace("cpu: 10m", "cpu: " + time.pick(List.of("100m", "100m", "250m")))
                        .replace(
                                "terminate-none",
                                "terminate-" + time.pick(List.of("none", "none", "dependents", "all"))));
    }

    private void putCluster(String name) {
        putCluster(name, time.oneIn(2) ? AMPLE_CORES : time.between(2, 8));
    }

    private void putCluster(String name, int cores) {
        put(
                Kind.CLUSTER,
                name,
                "provider: fake, capacity: {cpu: " + cores + "}"
                        + (time.oneIn(3) ? ", homeDispatcher: " + time.pick(world.policy.dispatchers()) : ""));
    }

    private void cordon(String cluster, String node, Command.SetCordon.Step step) {
        send(
                Spelling.of(step) + " " + cluster + (node == null ? "" : " " + node),
                new Command.SetCordon(World.key(cluster), node, step, true));
    }

    private void put(Kind kind, String name, String spec) {
        send(
                "put " + name + " {" + spec + "}",
                new Command.Put(Claims.numbered(World.document(kind, name, "", spec), writes), false));
    }

    private void delete(Kind kind, Key key, boolean force) {
        send(
                "delete " + Spelling.of(kind) + " " + key + (force ? " by force" : ""),
                new Command.Delete(kind, key, force));
    }

    private void send(String text, Command command) {
        if (world.term.life.isOver()) return;
        Receipts.Write write = world.checker.receipts.sent("#" + ++writes, Claims.of(command));
        time.note("user", () -> write + " " + text);
        world.term.submit(
                command, command instanceof Command.Delete delete && delete.force() ? Checker.FORCE : "user", write);
    }

    private <T extends Resource> Optional<T> any(Class<T> type) {
        List<T> all = world.stored(type);
        return all.isEmpty() ? Optional.empty() : Optional.of(time.pick(all));
    }
}
