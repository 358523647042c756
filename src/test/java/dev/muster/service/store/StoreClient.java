package dev.muster.service.store;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.Address;
import dev.muster.bus.Empty;
import dev.muster.bus.Envelope;
import dev.muster.bus.StoreBus;
import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.StoreBus.Receipt;
import dev.muster.bus.StoreBus.Tenure;
import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Summary;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A store in a Vert.x of its own, used as a controller and REST would use it. */
final class StoreClient implements AutoCloseable {
    final Vertx vertx = Envelope.install(Vertx.vertx());
    final Database database;
    long epoch;
    long revision;

    StoreClient(Database database, String... settings) {
        this(database, new Vault("ab".repeat(32)), settings);
    }

    StoreClient(Database database, Vault vault, String... settings) {
        this(database, new StoreVerticle(SettingsReader.with(settings), database, vault));
    }

    /** That of a member of a clustered control plane. */
    static StoreClient ofMember(Database database, String process) {
        var client = new StoreClient(
                database, new StoreVerticle(SettingsReader.with(), database, new Vault("ab".repeat(32)), process));
        await(client.vertx.deployVerticle(new RollVerticle(database)));
        return client;
    }

    private StoreClient(Database database, StoreVerticle store) {
        this.database = database;
        try {
            await(vertx.deployVerticle(store));
        } catch (IllegalStateException refused) {
            close();
            throw refused;
        }
    }

    <Q, A> A ask(Address<Q, A> address, Q request) {
        return await(address.ask(vertx.eventBus(), request));
    }

    Tenure takeOver() {
        Tenure tenure = ask(StoreBus.TAKE_OVER, Empty.VALUE);
        epoch = tenure.epoch();
        revision = tenure.snapshot().revision();
        return tenure;
    }

    /** With no event. */
    void change(Resource stored, Resource resource) {
        commit(new Writes(
                List.of(new Writes.Saved(resource, stored)),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Summary.EMPTY));
    }

    /** New ones, with an event for each. */
    void save(List<? extends Resource> resources) {
        commit(saving(resources, revision));
    }

    void commit(Writes writes, Receipt... receipts) {
        ask(StoreBus.COMMIT, new Commit(epoch, writes, List.of(receipts)));
        revision += writes.events().size();
    }

    static Writes saving(List<? extends Resource> resources, long after) {
        List<Event> events = IntStream.range(0, resources.size())
                .mapToObj(i -> event(after + 1 + i, resources.get(i)))
                .toList();
        return new Writes(
                resources.stream()
                        .map(resource -> new Writes.Saved(resource, null))
                        .toList(),
                List.of(),
                events,
                List.of(),
                List.of(),
                Summary.EMPTY);
    }

    static Event event(long revision, Resource about) {
        Key key = about.key();
        return new Event(
                revision,
                Instant.EPOCH,
                EventType.INSTANCE_CHANGED,
                about.kind(),
                key.namespace(),
                key.name(),
                about.uid(),
                "admin",
                "It changed.",
                Event.Data.NONE);
    }

    static Instance instance(String name) {
        return instance(new Key("default", name), "web", "east", Map.of());
    }

    static Instance instance(Key key, String workload, String cluster, Map<String, String> labels) {
        return new Instance(
                Metadata.of(key, labels).created("uid-" + key.name(), Instant.EPOCH),
                new InstanceSpec(
                        workload,
                        "w",
                        0,
                        1,
                        cluster,
                        "default",
                        "c",
                        "node-1",
                        Resources.NONE,
                        List.of(),
                        null,
                        null,
                        null),
                InstanceStatus.SCHEDULED);
    }

    static List<Instance> instances(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> instance("web-%06d".formatted(i)))
                .toList();
    }

    static Cluster cluster(String name) {
        return Json.read(
                "{\"metadata\":{\"name\":\"%s\"},\"spec\":{\"provider\":\"fake\"}}".formatted(name), Cluster.class);
    }

    static <T> T value(Outcome<T> outcome) {
        return outcome.fold(value -> value, problem -> {
            throw new AssertionError(problem.detail());
        });
    }

    static Problem problem(Outcome<?> outcome) {
        return outcome.fold(
                value -> {
                    throw new AssertionError("Not refused: " + value);
                },
                problem -> problem);
    }

    @Override
    public void close() {
        await(vertx.close());
    }
}
