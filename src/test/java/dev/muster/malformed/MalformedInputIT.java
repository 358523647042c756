package dev.muster.malformed;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventuallyGet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.muster.malformed.Bodies.Operation;
import dev.muster.malformed.RawClient.Reply;
import dev.muster.model.HostPort;
import dev.muster.proto.health.HealthProto;
import dev.muster.proto.reflection.AlphaReflectionProto;
import dev.muster.proto.reflection.ReflectionProto;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.StateMessages;
import dev.muster.rpc.Wire;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends a server thousands of nearly right requests. Each must get an answer that is no failure of the server's, and one
 * that is refused must store nothing. {@code -Dmuster.seed} and {@code -Dmuster.rounds} look further.
 */
@Tag("backends")
class MalformedInputIT {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 2000);
    private static final List<String> STORED = List.of(
            "Namespace",
            "Scheduler",
            "ProviderConfig",
            "Secret",
            "Cluster",
            "Component",
            "Group",
            "Workload",
            "Application",
            "Orka");
    private static final List<String> NAMES = List.of("one", "one", "theirs", "hosts");

    private static MusterProcess server;
    private static Api api;
    private static Vertx vertx;

    private final RawClient client = new RawClient(vertx, server);
    private final Damage damage = new Damage(new Random(Long.getLong("muster.seed", 1)));
    private final Bodies bodies = new Bodies(damage);
    private final TreeMap<String, String> faults = new TreeMap<>();
    private List<String> instances = List.of();
    private long revision;
    private int logged;
    private int taken;
    private int refused;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(
                data, "providers.fake.enabled=true", "dial.loopbackOnly=true", "bridge.address=127.0.0.1:0");
        api = server.api();
        vertx = Vertx.vertx();
        api.put("namespaces/default/clusters/hosts", "{spec: {provider: nodes}}")
                .ok();
        api.apply(Bodies.SEEDS.get("Profile").toString()).ok();
        for (String seed : STORED)
            eventuallyGet(() -> api.apply(Bodies.SEEDS.get(seed).toString()).ok());
    }

    @AfterAll
    static void stop() {
        await(vertx.close());
        server.close();
    }

    @BeforeEach
    void mark() {
        logged = server.output().length();
        restore();
    }

    @AfterEach
    void theServerIsUnharmed() {
        assertThat(faults.entrySet().stream().map(fault -> fault.toString().replaceAll("(.)\\1{20,}", "$1...")))
                .isEmpty();
        assertThat(server.output().substring(logged)).doesNotContain(" ERROR ", "\tat ");
        assertThat(api.get("/readyz").status()).isEqualTo(200);
        assertThat(List.of(taken, refused)).as("taken and refused").allMatch(count -> count > ROUNDS / 400);
    }

    @Test
    void overRest() {
        List<Operation> operations = weighted(
                Bodies.writingOperations().stream().filter(each -> !each.path().startsWith("/metadata/")));
        for (int round = 0; round < 2 * ROUNDS; round++) {
            if (round % 200 == 0) restore();
            Operation operation = operations.get(round % operations.size());
            String path = operation.path().replace("{namespace}", "default").replaceAll("\\{\\w+}", target(operation));
            String body = bodies.of(operation);
            judge(operation, body, send(operation, path, server.token(), body));
        }
    }

    @Test
    void overTheMetadataService(@TempDir Path data) {
        String[] given = applicationKey(data);
        List<Operation> operations = Bodies.writingOperations().stream()
                .filter(each -> each.path().startsWith("/metadata/"))
                .toList();
        for (int round = 0; round < ROUNDS / 5; round++) {
            Operation operation = damage.pick(operations);
            String body = bodies.of(operation);
            judge(
                    operation,
                    body,
                    send(
                            operation,
                            operation.path().replace("{id}", given[0]).replace("{alias}", "a"),
                            given[1],
                            body));
        }
    }

    @Test
    void overTheBridge() throws IOException {
        HostPort address = HostPort.parse(server.awaitLine("The event bus bridge is listening at "));
        List<Operation> operations = weighted(Bodies.writingOperations().stream()
                .filter(each ->
                        each.takesDocuments() || each.path().matches("/api/.*/(clusters|workloads|instances)\\b.*")));
        for (int round = 0; round < ROUNDS; round++) {
            if (round % 200 == 0) restore();
            Operation operation = operations.get(round % operations.size());
            var headers = JsonObject.of("authorization", "Bearer " + server.token());
            if (operation.path().contains("{name}")) headers.put("name", target(operation));
            if (damage.oneIn(8))
                headers.put(
                        damage.pick(List.of("namespace", "name", "ifMatch", "idempotencyKey", "dryRun", "owner")),
                        damage.text());
            String body = bodies.of(operation);
            String frame = frame("send", "muster." + operation.id(), headers)
                    .put("body", body)
                    .encode();
            if (damage.oneIn(4)) sendSpoiltFrame(address, headers);
            JsonObject answer = RawClient.exchange(address, frame.getBytes(UTF_8));
            boolean partly =
                    operation.id().equals("apply") && answer.getString("type").equals("message");
            judge(
                    operation,
                    frame.replace(server.token(), ""),
                    new Reply(partly ? 200 : answer.getInteger("failureCode", 200), answer.encode()));
        }
    }

    /** It may come to ask for no reply, so it is one that changes nothing, and only the ping after it must be answered. */
    private void sendSpoiltFrame(HostPort address, JsonObject headers) throws IOException {
        String read = frame(
                        damage.pick(List.of("send", "register", "unregister", "publish")),
                        damage.pick(List.of("muster.listClusters", "muster.events")),
                        headers)
                .encode();
        byte[] spoilt = damage.oneIn(2)
                ? damage.spoil(read.getBytes(UTF_8))
                : damage.spoil(read).getBytes(UTF_8);
        JsonObject answer = RawClient.exchange(address, spoilt, "{\"type\": \"ping\"}".getBytes(UTF_8));
        if (answer.getInteger("failureCode", 0) >= 500)
            faults.putIfAbsent("frame " + answer, new String(spoilt, UTF_8));
    }

    private static JsonObject frame(String type, String address, JsonObject headers) {
        return JsonObject.of("type", type, "address", address, "replyAddress", "r", "headers", headers);
    }

    @Test
    void overGrpc() {
        List<MethodDescriptor> methods = Stream.<FileDescriptor>of(
                        CollectorProtocols.PROFILES.getFile(),
                        CollectorProtocols.SESSION.getFile(),
                        StateMessages.SERVICE.getFile(),
                        AgentMessages.SERVICE.getFile(),
                        HealthProto.getDescriptor(),
                        ReflectionProto.getDescriptor(),
                        AlphaReflectionProto.getDescriptor())
                .flatMap(file -> file.getServices().stream())
                .flatMap(service -> service.getMethods().stream())
                .toList();
        var messages = new Messages(
                damage,
                Stream.concat(NAMES.stream(), instances.stream().limit(1)).toList());
        for (int round = 0; round < ROUNDS; round++) {
            MethodDescriptor method = methods.get(round % methods.size());
            Buffer frames = Buffer.buffer();
            if (method.getName().equals("Join") && !damage.oneIn(3))
                frames.appendBytes(
                        Messages.frame(Wire.fields(1, Wire.fields(1, "default", 2, "hosts", 3, "node", 4, "run"))
                                .toByteArray()));
            if (method.getName().equals("SendClusterProfile") && damage.oneIn(3))
                frames.appendBytes(Messages.frame(
                        Wire.fields(3, damage.spoil(Bodies.SEEDS.get("Profile").toString()))
                                .toByteArray()));
            else frames.appendBytes(messages.spoiltFrame(method.getInputType()));
            Reply reply = client.call(method, frames);
            if (reply.status() == 0) taken++;
            else refused++;
            // UNKNOWN, INTERNAL and DATA_LOSS are gRPC's 500s.
            if (List.of(-1, 2, 13, 15).contains(reply.status())
                    || (!wasAnythingStored().isEmpty() && reply.status() != 0))
                faults.putIfAbsent(
                        method.getFullName() + " " + reply,
                        frames.toString(UTF_8).replaceAll("[^ -~]", "?"));
        }
    }

    private Reply send(Operation operation, String path, String token, String body) {
        boolean parts = operation.takesDocuments() && damage.oneIn(4);
        byte[] bytes = damage.encode(
                parts
                        ? "--b\r\nContent-Disposition: form-data; name=file; filename=\"" + damage.text() + "\"\r\n\r\n"
                                + body + "\r\n--b--\r\n"
                        : body);
        return client.send(
                operation.method(), path, token, parts ? "multipart/form-data; boundary=b" : "text/plain", bytes);
    }

    private void judge(Operation operation, String body, Reply reply) {
        // An apply that was read takes or refuses its resources one by one.
        boolean isTaken = reply.status() / 100 == 2 || (operation.id().equals("apply") && reply.status() == 409);
        if (isTaken) taken++;
        else refused++;
        List<String> stored = wasAnythingStored();
        if (reply.status() < 0 || reply.status() >= 500)
            faults.putIfAbsent(operation.id() + " " + reply.status(), reply.body() + " for " + body);
        else if (!isTaken && !stored.isEmpty())
            faults.putIfAbsent(operation.id() + " stored", stored + " despite " + reply + " for " + body);
        if (isTaken && operation.method().equals("DELETE")) restore();
    }

    /** The changes that callers have made since the last look. */
    private List<String> wasAnythingStored() {
        var changes = new ArrayList<String>();
        JsonNode page;
        do {
            page = api.get("events?after=" + revision).ok();
            for (JsonNode event : page.path("items")) {
                if (!event.path("actor").asText().equals("muster")) changes.add(event.toString());
            }
            revision = page.get("through").asLong();
        } while (revision < page.get("revision").asLong());
        return changes;
    }

    /** Puts back what the bodies that were taken have changed, as far as the fleet now allows. */
    private void restore() {
        api.post("namespaces/default/clusters/one/uncordon", "{}");
        for (String seed : STORED)
            assertThat(api.apply(Bodies.SEEDS.get(seed).toString()).status()).isLessThan(500);
        instances = api.get("instances?limit=5").ok().path("items").findValuesAsText("name");
        wasAnythingStored();
    }

    private String target(Operation operation) {
        if (operation.path().contains("/instances/") && !instances.isEmpty()) return instances.get(0);
        if (operation.path().startsWith("/v0/")) return "orka";
        return operation.id().equals("reportCluster") ? "theirs" : "one";
    }

    /** Those with the richest bodies come more often. */
    private static List<Operation> weighted(Stream<Operation> operations) {
        return operations
                .flatMap(each -> Stream.generate(() -> each)
                        .limit(
                                each.takesDocuments()
                                        ? 20
                                        : each.id().matches("(put|patch)(Workload|Application|Cluster)|report.*")
                                                ? 8
                                                : 1))
                .toList();
    }

    /** An application's id and key, which only its instances are told. The agent is gone before any spoilt body is sent. */
    private String[] applicationKey(Path data) {
        String home = "namespaces/keyed/";
        api.put(home + "clusters/host", "{spec: {provider: nodes}}").ok();
        try (var agent = MusterProcess.start(
                "agent",
                "--container-engine=none",
                "--join",
                server.grpc().toString(),
                "--token",
                server.token(),
                "--cluster",
                "host",
                "--namespace",
                "keyed",
                "--data",
                data.toString())) {
            eventuallyGet(() -> api.put(home + "applications/keyed", """
                    {spec: {components: [{alias: a, exports: [one], run: {process: {command:
                      [sh, -c, 'echo $MUSTER_APPLICATION_ID $MUSTER_APPLICATION_KEY; exec sleep 600']}}}]}}""").ok());
            String[] given = eventuallyGet(() -> {
                String name = api.get(home + "instances")
                        .ok()
                        .at("/items/0/metadata/name")
                        .asText("none");
                Api.Answer logs = api.get(home + "instances/" + name + "/logs");
                assertThat(logs.body()).as(agent.output()).matches("\\S+ \\S+\\s*");
                return logs.body().strip().split(" ");
            });
            wasAnythingStored();
            return given;
        }
    }
}
