package dev.muster.member;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.member.Plane.Seat;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One fault after another, under load. The agents and the simulator outlive every member, and tell what was really started. */
final class Ordeal {
    private static final int SIMULATED_CLUSTERS = 12;
    private static final int WRITES_A_STAGE = 40;

    private final Path folder;
    private final Lan lan = new Lan();
    private final Api simulator;
    private final Plane plane;
    private final List<MusterProcess> agents = new ArrayList<>();
    private Load load;

    private Ordeal(Path folder) throws Exception {
        this.folder = folder;
        String simulated = MusterProcess.start("simulator", "--no-tls", "--listen", Lan.HUB + ":0")
                .awaitLine("The simulator is listening at ");
        simulator = new Api("http://" + simulated, "none");
        // With so short a delay, any fault of ours that was taken for a cluster's would move instances.
        plane = new Plane(
                lan,
                folder,
                List.of(
                        "providers.fake.enabled=true",
                        "providers.fake.simulator=" + simulated,
                        "collector.interval=1s",
                        "failover.after=3s",
                        "metadata.url=http://" + Lan.HUB));
    }

    public static void main(String[] arguments) {
        Ordeal ordeal = null;
        try {
            ordeal = new Ordeal(Path.of(arguments[0]));
            ordeal.run();
        } catch (Exception | AssertionError failure) {
            failure.printStackTrace();
            if (ordeal != null) ordeal.showLogs();
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private void run() throws Exception {
        registerClusters();
        var watcher = new Watcher(plane.seats().stream().map(Seat::url).toList(), plane.token());
        load = new Load(plane.seats().stream().map(Seat::api).toList(), folder.resolve("starts"));
        stage("kill -9 of the active member", this::kill);
        stage("SIGSTOP of the active member", this::freeze);
        stage("the active member loses the others and the database", this::isolate);
        stage("the active member loses the others, but not the database", this::split);
        stage("a standby loses the others", this::splitOffAStandby);
        stage("PostgreSQL restarts", active -> restartDatabase());
        stage("rolling restart", active -> restartEach());
        load.awaitMore(WRITES_A_STAGE);
        Api api = plane.settled().api();
        Map<String, String> acknowledged = load.finish();
        assertKept(api, acknowledged);
        assertStartedOnce(api);
        assertFollowed(api, watcher);
        assertFailoverStillWorks(api);
        System.out.println(acknowledged.size() + " writes were acknowledged, and all are kept.");
    }

    private interface Fault {
        void strike(Seat active) throws Exception;
    }

    private void stage(String name, Fault fault) throws Exception {
        load.awaitMore(WRITES_A_STAGE);
        Seat active = plane.settled();
        eventually(() -> assertThat(Plane.dispatchers(active.api())).hasSize(3));
        System.out.println(Instant.now() + " " + name + " (" + active.name() + " is active)");
        fault.strike(active);
    }

    private void kill(Seat active) {
        active.process().kill();
        carryOnWithout(active);
        active.process().restart();
    }

    private void freeze(Seat active) {
        Lan.run("kill -STOP " + active.process().handle().pid());
        carryOnWithout(active);
        Lan.run("kill -CONT " + active.process().handle().pid());
    }

    private void isolate(Seat active) {
        lan.cut(active.host(), Lan.DATABASE);
        split(active);
    }

    private void split(Seat one) {
        plane.others(one).forEach(other -> lan.cut(one.host(), other.host()));
        carryOnWithout(one);
        assertTakesNoWrites(one);
        lan.mend();
    }

    private void splitOffAStandby(Seat active) {
        split(plane.others(active).get(0));
        assertThat(plane.settled()).isEqualTo(active);
    }

    private void restartDatabase() throws Exception {
        plane.stopDatabase();
        plane.seats().forEach(Ordeal::assertTakesNoWrites);
        // Away for longer than a lease, so that every member lapses.
        for (Seat seat : plane.seats())
            eventually(() -> assertThat(seat.api()
                            .post("namespaces/default/workloads/w1/scale", "{\"replicas\": 2}")
                            .body())
                    .contains("no word from the database"));
        plane.startDatabase();
    }

    private void restartEach() {
        for (Seat seat : plane.seats()) {
            seat.process().stop();
            carryOnWithout(seat);
            seat.process().restart();
            plane.settled();
        }
    }

    private void carryOnWithout(Seat gone) {
        plane.carriesOnWithout(gone);
        load.awaitMore(WRITES_A_STAGE);
    }

    private static void assertTakesNoWrites(Seat seat) {
        Api.Answer answer = seat.api().post("namespaces", """
                {"apiVersion": "muster/v1", "kind": "Namespace", "metadata": {"name": "never"}}""");
        assertThat(answer.status()).as(answer.body()).isEqualTo(503);
        assertThat(answer.headers().firstValue("Retry-After")).isPresent();
        assertThat(seat.api().get("/readyz").status()).isEqualTo(503);
        assertThat(seat.api().get("/healthz").status()).isEqualTo(200);
    }

    /** The agents of one cluster start out at different members. */
    private void registerClusters() {
        Api api = plane.settled().api();
        api.apply(IntStream.range(0, SIMULATED_CLUSTERS)
                        .mapToObj(number ->
                                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: c%d}, spec: {provider: fake, capacity: {cpu: 900}}}"
                                        .formatted(number))
                        .collect(Collectors.joining("\n---\n")))
                .ok();
        for (Seat shunned : plane.seats()) {
            String join = plane.others(shunned).stream()
                    .map(seat -> seat.host().address() + ":50053")
                    .collect(Collectors.joining(","));
            agents.add(MusterProcess.start(
                    "agent",
                    "--container-engine=none",
                    "--join",
                    join,
                    "--token",
                    plane.token(),
                    "--cluster",
                    "rack",
                    "--name",
                    "not-" + shunned.name(),
                    "--data",
                    folder.resolve("agent-" + shunned.name()).toString()));
        }
        // Registered before its agents are up, it would rightly be out.
        agents.forEach(agent -> eventually(() -> assertThat(agent.output()).contains("is not registered")));
        api.apply("{apiVersion: muster/v1, kind: Cluster, metadata: {name: rack}, spec: {provider: nodes}}")
                .ok();
        eventually(() -> {
            assertThat(api.list("clusters"))
                    .allMatch(cluster -> cluster.at("/status/phase").asText().equals("Ready"));
            assertThat(api.get("namespaces/default/clusters/rack").ok().at("/status/room/nodes"))
                    .hasSize(3);
        });
    }

    private static void assertKept(Api api, Map<String, String> acknowledged) {
        assertThat(api.list("workloads").stream()
                        .collect(Collectors.toMap(
                                Ordeal::name,
                                workload -> workload.at("/metadata/uid").asText())))
                .isEqualTo(acknowledged);
        assertThat(api.get("namespaces/never").status()).isEqualTo(404);
    }

    private void assertStartedOnce(Api api) {
        int wanted = api.list("workloads").stream()
                .mapToInt(workload -> workload.at("/status/wanted").asInt())
                .sum();
        eventually(
                () -> assertThat(api.get("summary").ok().get("instances")).hasToString("{\"Running\":" + wanted + "}"));
        List<JsonNode> traces = simulator.list("/instances");
        assertThat(traces)
                .allMatch(trace -> trace.get("starts").asInt() == 1
                        && trace.get("phase").asText().equals("Running"));
        List<String> instances =
                api.list("instances").stream().map(Ordeal::name).sorted().toList();
        eventually(() -> assertThat(Stream.concat(
                                traces.stream().map(trace -> trace.get("name").asText()),
                                Files.readAllLines(folder.resolve("starts")).stream())
                        .sorted()
                        .toList())
                .isEqualTo(instances));
    }

    private static void assertFollowed(Api api, Watcher watcher) {
        List<JsonNode> history = api.events();
        assertThat(history.stream().map(event -> event.get("revision").asLong()).toList())
                .isEqualTo(LongStream.rangeClosed(1, history.size()).boxed().toList());
        eventually(() -> assertThat(watcher.events().size()).isGreaterThanOrEqualTo(history.size()));
        assertThat(watcher.events().subList(0, history.size()))
                .isEqualTo(history.stream().map(JsonNode::toString).toList());
        assertThat(watcher.sources()).hasSize(3);
        assertThat(history)
                .filteredOn(event ->
                        event.get("type").asText().matches("ClusterFailedOver|Instance(Lost|Stopping|Stopped|Failed)"))
                .isEmpty();
    }

    /** Each cluster is still polled by some member, and each member still has a pool. */
    private static void assertFailoverStillWorks(Api api) {
        assertThat(api.list("schedulers"))
                .hasSize(3)
                .allMatch(scheduler -> scheduler.at("/status/clusters").asInt() > 0);
        for (int number = 1; number < SIMULATED_CLUSTERS; number++)
            api.patch("namespaces/default/clusters/c" + number, "{\"spec\": {\"fake\": {\"state\": \"down\"}}}")
                    .ok();
        eventually(() -> assertThat(api.list("instances?phase=Running"))
                .allMatch(instance -> instance.at("/spec/cluster").asText().matches("c0|rack")));
    }

    private void showLogs() {
        plane.seats()
                .forEach(seat -> System.out.println(
                        "Member " + seat.name() + ":\n" + seat.process().output()));
        agents.forEach(agent -> System.out.println("An agent:\n" + agent.output()));
    }

    private static String name(JsonNode resource) {
        return resource.at("/metadata/name").asText();
    }
}
