package dev.muster.access;

import static dev.muster.access.Guarded.document;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.muster.access.Surface.Route;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.reports.ClusterStateReport;
import dev.muster.proto.reports.InstanceStateReport;
import dev.muster.service.bridge.Addresses;
import dev.muster.service.bridge.Client;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tries every operation of every way in as every sort of caller, against {@code access/operations.txt}. */
@Tag("backends")
class WalkIT {
    private static final List<String> LADDER = List.of("viewer", "operator", "admin");
    private static final String WORKLOAD =
            document("Workload", "default", "new", "replicas: 0, run: {container: {image: web}}");

    private static final List<Caller> CALLERS = new ArrayList<>();
    private static final List<String> HOME_UIDS = new ArrayList<>();
    private static Guarded server;
    private static Map<String, List<String>> audiences;
    private static String instance;

    private final List<String> faults = new ArrayList<>();

    private enum Verdict {
        UNKNOWN_CALLER,
        FORBIDDEN,
        LET_IN
    }

    /** The words are those of the expectations that cover it. One without any has no valid token. */
    private record Caller(String name, String secret, List<String> words) {
        boolean isForeign() {
            return name.startsWith("foreign");
        }

        Verdict expected(String operation) {
            List<String> audience = Objects.requireNonNull(audiences.get(operation), operation + " is not covered");
            if (audience.contains("anyone") || words.stream().anyMatch(audience::contains)) return Verdict.LET_IN;
            return words.isEmpty() || audience.contains("key") ? Verdict.UNKNOWN_CALLER : Verdict.FORBIDDEN;
        }
    }

    private record Answer(int status, String body) {}

    private interface Attempt {
        /** The subject exists, or else the same is asked about one that does not. */
        Answer make(boolean exists) throws IOException, InterruptedException;
    }

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        audiences = Surface.audiences();
        server = new Guarded(data);
        server.cluster("default", "thing", "");
        server.cluster("elsewhere", "thing", "");
        instance = server.workload("default", "thing", "thing");
        server.admin
                .apply(document("Namespace", "", "default", "")
                        + document("Scheduler", "", "thing", "")
                        + document("Secret", "default", "thing", "data: {a: b}")
                        + document("ProviderConfig", "default", "thing", "proxy: {token: t}")
                        + document("Component", "default", "thing", "run: {container: {image: web}}")
                        + document("Group", "default", "thing", "components: [thing]"))
                .ok();
        server.admin.events().stream()
                .filter(event -> !event.path("namespace").asText().equals("elsewhere") && event.has("uid"))
                .forEach(event -> HOME_UIDS.add(event.get("uid").asText()));

        CALLERS.add(new Caller("nobody", null, List.of()));
        CALLERS.add(new Caller("guesser", "mst_" + "A".repeat(43), List.of()));
        CALLERS.add(new Caller("revoked", server.token("revoked", "role: admin, namespaces: ['*']"), List.of()));
        server.admin.post("tokens/revoked/revoke", "").ok();
        for (String role : LADDER) {
            add("fleet-" + role, "role: %s, namespaces: ['*']".formatted(role), upTo(role, "fleet-", "", "any-"));
            add("home-" + role, "role: %s, namespaces: [default]".formatted(role), upTo(role, "", "any-"));
            add("foreign-" + role, "role: %s, namespaces: [elsewhere, far]".formatted(role), upTo(role, "any-"));
        }
        CALLERS.add(new Caller("admin", server.process.token(), upTo("admin", "fleet-", "", "any-")));
        add("collector", "role: collector", List.of("collector"));
        add("thing", "role: scheduler", List.of("scheduler"));
        add("cluster", "role: cluster, cluster: thing", List.of("cluster", "any-cluster"));
        add("foreign-cluster", "role: cluster, cluster: thing, clusterNamespace: elsewhere", List.of("any-cluster"));
        add("join", "role: join, cluster: thing", List.of("join"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** Only those who are to be refused write without a dry run. gRPC's reports have none. */
    @AfterEach
    void nothingWentWrongAndNothingWasChanged() {
        assertThat(faults).isEmpty();
        assertThat(server.admin.events())
                .filteredOn(event -> !event.get("type").asText().equals("InstanceRunning"))
                .map(event -> event.get("actor").asText())
                .containsOnly("admin", "muster");
    }

    @Test
    void everyOperationOfTheContract() throws Exception {
        for (Route route : Surface.routes()) {
            for (Caller caller : CALLERS)
                judge(route.id(), route.id(), caller, exists -> overHttp(route, caller, exists));
        }
    }

    @Test
    void everyAddressOfTheBridge() throws Exception {
        Map<String, Route> routes = Surface.routes().stream().collect(Collectors.toMap(Route::id, Function.identity()));
        List<String> operations = Addresses.operations();
        for (Caller caller : CALLERS) {
            try (Client client = server.bridge(caller.secret())) {
                for (String id : operations)
                    judge(id, id, caller, exists -> overBridge(client, routes.get(id), caller, exists));
                judge(
                        "register",
                        "streamEvents",
                        caller,
                        exists -> exchange(client, caller, client.frame("register", "muster.events." + exists, null)));
            }
        }
    }

    @Test
    void everyMethodOfTheProtocols() throws Exception {
        for (String method : Surface.methods()) {
            for (Caller caller : CALLERS) {
                judge(method, method, caller, exists -> {
                    try (GrpcCall call = server.grpc(caller.secret(), method, messageFor(method, exists))) {
                        int status = call.status();
                        return new Answer(
                                status == GrpcCall.UNAUTHENTICATED
                                        ? 401
                                        : status == GrpcCall.PERMISSION_DENIED ? 403 : 200,
                                "status " + status);
                    }
                });
            }
        }
    }

    private void judge(String what, String operation, Caller caller, Attempt attempt)
            throws IOException, InterruptedException {
        Answer answer = attempt.make(true);
        Verdict verdict = answer.status() == 401
                ? Verdict.UNKNOWN_CALLER
                : answer.status() == 403 ? Verdict.FORBIDDEN : Verdict.LET_IN;
        String seen = "%s as %s: %s".formatted(what, caller.name(), answer);
        if (verdict != caller.expected(operation) || answer.status() == 500 || answer.status() == 429)
            faults.add("Expected " + caller.expected(operation) + " of " + seen);
        if (!caller.isForeign()) return;
        if (HOME_UIDS.stream().anyMatch(answer.body()::contains)) faults.add("Something leaks from " + seen);
        Answer absent = attempt.make(false);
        if (absent.status() != answer.status()
                || (answer.status() >= 400 && !unnamed(absent.body()).equals(unnamed(answer.body()))))
            faults.add("It shows what exists: " + absent + " against " + seen);
    }

    private static Answer overHttp(Route route, Caller caller, boolean exists)
            throws IOException, InterruptedException {
        String name = nameFor(route.path(), exists);
        String path = route.path()
                        .replace("{namespace}", "default")
                        .replace("{file}", "start.js")
                        .replaceAll("\\{\\w+}", name)
                + (isDry(route, caller) ? "?dryRun=true" : "");
        HttpResponse<InputStream> response = server.open(caller.secret(), route.method(), path, bodyFor(route));
        try (InputStream body = response.body()) {
            boolean endless = response.headers().allValues("Content-Type").contains("text/event-stream");
            return new Answer(response.statusCode(), endless ? "" : new String(body.readAllBytes(), UTF_8));
        }
    }

    private static Answer overBridge(Client client, Route route, Caller caller, boolean exists) throws IOException {
        var headers = new ArrayList<String>();
        if (route.path().contains("{namespace}")) headers.addAll(List.of("namespace", "default"));
        if (route.path().contains("{name}")) headers.addAll(List.of("name", nameFor(route.path(), exists)));
        if (isDry(route, caller)) headers.addAll(List.of("dryRun", "true"));
        return exchange(
                client, caller, client.frame("send", "muster." + route.id(), bodyFor(route), headers.toArray()));
    }

    private static Answer exchange(Client client, Caller caller, JsonObject frame) throws IOException {
        if (caller.secret() == null) frame.getJsonObject("headers").remove("authorization");
        JsonObject reply = client.exchange(frame);
        return new Answer(reply.getInteger("failureCode", 200), String.valueOf(reply.getValue("body")));
    }

    private static boolean isDry(Route route, Caller caller) {
        return route.takesDryRun() && caller.expected(route.id()) == Verdict.LET_IN;
    }

    private static String nameFor(String path, boolean exists) {
        if (!exists) return "absent";
        if (path.contains("/instances/")) return instance;
        return path.equals("/api/v1/namespaces/{name}") ? "default" : "thing";
    }

    /** The check comes before a body is judged, so most can be empty. These are where the controller has a part in it. */
    private static String bodyFor(Route route) {
        return switch (route.id()) {
            case "apply", "plan" -> WORKLOAD;
            case "reportInstance" -> "{phase: Running}";
            case "pushInstanceMetrics" -> "{metrics: {requestsInFlight: 1}}";
            default -> route.takesBody() ? "{}" : null;
        };
    }

    private static Message messageFor(String method, boolean exists) {
        String cluster = exists ? "thing" : "absent";
        return switch (method.replaceFirst(".*/", "")) {
            case "Join" ->
                FromAgent.newBuilder()
                        .setHello(FromAgent.Hello.newBuilder()
                                .setNamespace("default")
                                .setCluster(cluster)
                                .setNode("n")
                                .setIncarnation("i"))
                        .build();
            case "ReportInstance" ->
                InstanceStateReport.newBuilder()
                        .setNamespace("default")
                        .setName(exists ? instance : "absent")
                        .setPhase(InstanceStateReport.Phase.PHASE_RUNNING)
                        .build();
            case "ReportCluster" ->
                ClusterStateReport.newBuilder()
                        .setNamespace("default")
                        .setName(cluster)
                        .setHealth(ClusterStateReport.State.STATE_READY)
                        .build();
            case "UpdateClusterStatus" ->
                ClusterState.newBuilder()
                        .setNameSpace("default")
                        .setName(cluster)
                        .setState(1)
                        .build();
            default -> ClusterState.getDefaultInstance();
        };
    }

    private static String unnamed(String body) {
        return body.replace(instance, "NAME").replaceAll("\\b(thing|absent)\\b", "NAME");
    }

    private static void add(String name, String spec, List<String> words) {
        CALLERS.add(new Caller(name, server.token(name, spec), words));
    }

    private static List<String> upTo(String role, String... prefixes) {
        var words = new ArrayList<String>();
        for (String prefix : prefixes)
            LADDER.subList(0, LADDER.indexOf(role) + 1).forEach(each -> words.add(prefix + each));
        return words;
    }
}
