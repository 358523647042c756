package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.core.Snapshot;
import dev.muster.core.Terms;
import dev.muster.core.control.Batch;
import dev.muster.core.control.Controller;
import dev.muster.core.control.Request;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Pool;
import dev.muster.core.rehearsal.MoveCheck;
import dev.muster.core.rehearsal.Rehearsal;
import dev.muster.format.Documents;
import dev.muster.format.SettingsReader;
import dev.muster.format.Source;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadStatus;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/** Muster's real decisions on a virtual clock, among simulated clusters. Specs are written as the inside of a YAML map. */
public final class World {
    private static final Duration STEP = Duration.ofSeconds(1);

    Database database = new Database();
    final Sky cloud = new Sky();
    private final Policy policy;
    private final Map<String, Remote> remotes = new LinkedHashMap<>();
    private final Map<Long, Outcome<Reply>> replies = new HashMap<>();
    private final List<Runnable> watchers = new ArrayList<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private Controller controller;
    private Map<String, Pool> pools;
    private Field field;
    private long lives;
    private long tickets;
    private boolean deliveriesFail;
    Function<Inquiry, Optional<Answer>> interference = inquiry -> Optional.empty();

    World(String... settings) {
        policy = policy(settings);
        restartAfter(Duration.ZERO);
    }

    public static Policy policy(String... settings) {
        Settings read = SettingsReader.with(Stream.concat(Stream.of("providers.fake.enabled=true"), Stream.of(settings))
                .toArray(String[]::new));
        var keys = new AtomicLong();
        return new Policy(
                read.failover(),
                read.providers(),
                Set.of("fake", "external"),
                Set.of("external"),
                read.dispatchers().names(),
                read.instances().keepFinished(),
                new Policy.Applications(
                        read.autoscale().interval(),
                        "http://127.0.0.1/metadata/v1",
                        null,
                        () -> "key-" + keys.incrementAndGet(),
                        (seed, name) -> seed + "-for-" + name));
    }

    /** Each has 4 cores. */
    static World withClusters(String... names) {
        var world = new World();
        for (String name : names) world.cluster(name, "");
        return world;
    }

    public static Key key(String name) {
        int slash = name.indexOf('/');
        return slash < 0
                ? new Key(Key.DEFAULT_NAMESPACE, name)
                : new Key(name.substring(0, slash), name.substring(slash + 1));
    }

    public static Resource document(Kind kind, String name, String labels, String spec) {
        String yaml = "{apiVersion: muster/v1, kind: %s, metadata: {name: %s, namespace: %s, labels: {%s}}, spec: {%s}}"
                .formatted(Spelling.of(kind), key(name).name(), key(name).namespace(), labels, spec)
                .replace("namespace: default, ", "");
        return taken(Documents.read(List.of(new Source("", yaml.getBytes(StandardCharsets.UTF_8)))))
                .manifests()
                .get(0)
                .resource();
    }

    /** It runs a process that needs one core, unless the spec says otherwise. */
    static Command put(String workload, String spec) {
        String defaults = (spec.contains("run:") ? "" : "run: {process: {command: [serve]}}, ")
                + (spec.contains("resources:") ? "" : "resources: {cpu: 1}, ");
        return put(Kind.WORKLOAD, workload, defaults + spec);
    }

    static Command put(Kind kind, String name, String spec) {
        return new Command.Put(document(kind, name, "", spec), false);
    }

    static <T> T taken(Outcome<T> outcome) {
        return outcome.fold(value -> value, problem -> {
            throw new AssertionError(problem);
        });
    }

    World cluster(String name, String spec) {
        return cluster(name, "", spec);
    }

    World cluster(String name, String labels, String spec) {
        String defaults = (spec.contains("provider:") ? "" : "provider: fake, ")
                + (spec.contains("capacity:") ? "" : "capacity: {cpu: 4, memory: 16Gi}, ");
        var cluster = (Cluster) document(Kind.CLUSTER, name, labels, defaults + spec);
        remote(key(name).name()).total = cluster.spec().capacity();
        accepted(new Command.Put(cluster, false));
        return this;
    }

    World workload(String name, String spec) {
        accepted(put(name, spec));
        return this;
    }

    World global(Kind kind, String name, String spec) {
        accepted(put(kind, name, spec));
        return this;
    }

    Rehearsal rehearsal() {
        return new Rehearsal(situation().fleet().snapshot(), policy, now, () -> false);
    }

    Optional<Problem> obstacleTo(Command.Targeted command) {
        return MoveCheck.obstacle(rehearsal(), command, Principal.ADMINISTRATOR);
    }

    Remote remote(String cluster) {
        return remotes.computeIfAbsent(cluster, name -> new Remote());
    }

    World link(Remote.Link link, String... clusters) {
        for (String cluster : clusters) remote(cluster).link = link;
        return this;
    }

    World deliveriesFail(boolean fail) {
        deliveriesFail = fail;
        return this;
    }

    Reply accepted(Command command) {
        return taken(ask(command, Terms.of("test")));
    }

    Problem refused(Command command) {
        return ask(command, Terms.of("test"))
                .fold(
                        reply -> {
                            throw new AssertionError("Not refused: " + reply);
                        },
                        problem -> problem);
    }

    Outcome<Reply> ask(Command command, Terms terms) {
        return atOnce(List.of(command), terms).get(0);
    }

    List<Outcome<Reply>> atOnce(List<Command> commands, Terms terms) {
        List<Long> mine = commands.stream().map(command -> send(command, terms)).toList();
        settle();
        return mine.stream().map(this::reply).toList();
    }

    long send(Command command, Terms terms) {
        controller.submit(new Request(++tickets, command, terms), now);
        return tickets;
    }

    Outcome<Reply> reply(long ticket) {
        return Objects.requireNonNull(replies.get(ticket), "no reply");
    }

    boolean observe(Observation observation) {
        return controller.observe(observation, now);
    }

    /** From now on, this is checked after everything that happens. */
    World always(Runnable check) {
        watchers.add(check);
        return this;
    }

    World advance(Duration time) {
        for (Instant end = now.plus(time); now.isBefore(end); ) {
            now = now.plus(STEP);
            remotes.values().forEach(Remote::work);
            controller.tick(now);
            settle();
        }
        return this;
    }

    World advanceSeconds(long seconds) {
        return advance(Duration.ofSeconds(seconds));
    }

    /** The process is frozen, and then goes on with its memory as it was. */
    World stallFor(Duration time) {
        now = now.plus(time);
        return this;
    }

    World restartAfter(Duration downtime) {
        return crashFor(downtime).settle();
    }

    /** The new life has done nothing yet. */
    World crashFor(Duration downtime) {
        now = now.plus(downtime);
        Snapshot snapshot = database.snapshot();
        controller = new Controller(snapshot, policy, ++lives << 32, now);
        pools = new HashMap<>();
        field = new Field(new Yards(cloud), this::remote, () -> deliveriesFail, "life-" + lives);
        snapshot.unregistrations().forEach(field::deliver);
        database.all(Cluster.class).forEach(cluster -> field.deliver(cluster.profile()));
        return this;
    }

    World restore(Database backup) {
        database = backup;
        return restartAfter(Duration.ofMinutes(1));
    }

    /** The schedulers restart, and the controller is not told. */
    World forgetPools() {
        pools = new HashMap<>();
        return this;
    }

    World settle() {
        for (int turns = 0; turn(); turns++)
            assertThat(turns).as("turns without coming to rest").isLessThan(2000);
        return this;
    }

    /** One turn a second, so that Muster can be stopped between any two. */
    World creep() {
        now = now.plus(STEP);
        controller.tick(now);
        turn();
        return this;
    }

    private boolean turn() {
        List<Inquiry> inquiries = controller.takeInquiries(now);
        List<Answer> answers = inquiries.stream()
                .map(inquiry -> interference
                        .apply(inquiry)
                        .orElseGet(() -> pools.computeIfAbsent(inquiry.scheduler(), name -> new Pool())
                                .answer(inquiry)))
                .toList();
        if (!answers.isEmpty()) controller.answer(answers, now);
        Batch batch = controller.takeBatch(now);
        database.commit(batch.writes());
        batch.responses().forEach(response -> replies.put(response.ticket(), response.reply()));
        field.follow(batch.followUps(), now);
        List<Observation> news = field.work(now);
        news.forEach(this::observe);
        watchers.forEach(Runnable::run);
        return !inquiries.isEmpty() || !batch.isEmpty() || !news.isEmpty();
    }

    Cluster storedCluster(String name) {
        return database.find(Cluster.class, key(name)).orElseThrow();
    }

    ClusterPhase phaseOf(String cluster) {
        return storedCluster(cluster).status().phase();
    }

    WorkloadStatus status(String workload) {
        return database.find(Workload.class, key(workload)).orElseThrow().status();
    }

    List<Instance> instances(String workload) {
        return database.all(Instance.class).stream()
                .filter(instance ->
                        instance.spec().workload().equals(key(workload).name()))
                .toList();
    }

    Instance instance(String workload) {
        assertThat(instances(workload)).hasSize(1);
        return instances(workload).get(0);
    }

    /** What is stored, as {@code cluster:Phase}. */
    List<String> placements(String workload) {
        return instances(workload).stream()
                .map(instance -> instance.spec().cluster() + ":"
                        + Spelling.of(instance.status().phase()))
                .sorted()
                .toList();
    }

    /** The clusters on which it really runs, once for each copy. */
    List<String> runningOn(String workload) {
        return copies(workload, (remote, copy) -> true);
    }

    /** The same, of those that a client could really use. */
    List<String> servingOn(String workload) {
        return copies(
                workload,
                (remote, copy) ->
                        remote.link == Remote.Link.UP && remote.show(copy, now).ready());
    }

    /** What a cluster's network map would hold, as {@code workload@cluster}. */
    List<String> mapOf(String cluster, String... namespaces) {
        return field.atlas.mapFor(storedCluster(cluster).uid(), Set.of(namespaces), 0).endpoints().stream()
                .map(endpoint -> endpoint.workload() + "@" + endpoint.cluster())
                .sorted()
                .toList();
    }

    Situation situation() {
        return controller.situation();
    }

    List<EventType> eventTypes() {
        return database.events.stream().map(Event::type).toList();
    }

    private List<String> copies(String workload, BiPredicate<Remote, Remote.Copy> test) {
        var clusters = new ArrayList<String>();
        remotes.forEach((name, remote) -> remote.running.values().stream()
                .filter(copy ->
                        copy.assignment().workload().equals(key(workload).name()) && test.test(remote, copy))
                .forEach(copy -> clusters.add(name)));
        Collections.sort(clusters);
        return clusters;
    }
}
