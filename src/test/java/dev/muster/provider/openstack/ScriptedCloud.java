package dev.muster.provider.openstack;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Blueprint;
import dev.muster.model.CloudAccount;
import dev.muster.model.CloudSpec;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.Flavor;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Resources;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.rpc.pki.CertifiedKey;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.PemKeyCertOptions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * A small, healthy cloud on loopback whose answers a test replaces, and a provider's client of it. Each request has its own script, whose
 * last step repeats. In JSON, single quotes stand for double ones.
 */
final class ScriptedCloud implements AutoCloseable {
    static final String SIGN_IN = "POST /identity/v3/auth/tokens";
    static final String LOGIN = "'username': 'ops', 'password': 'hunter2', 'projectName': 'shop'";
    static final MachineMark MARK = new MachineMark("home", "owner", "one", Resources.of(1000, 1 << 20));
    static final Machine MACHINE = new Machine("s1", "web", MARK, Machine.State.RUNNING, "127.10.0.5", "");

    record Step(int status, String body, List<String> headers) {}

    record Call(String query, MultiMap headers, Buffer body) {
        JsonObject json() {
            return body.toJsonObject();
        }
    }

    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private final Map<String, Queue<Step>> scripts = new ConcurrentHashMap<>();
    private final Map<String, List<Call>> calls = new ConcurrentHashMap<>();
    private final String url;
    private Cloud client;

    ScriptedCloud() {
        this(new HttpServerOptions(), "http://127.0.0.1:");
    }

    /** With a certificate for {@code localhost}. */
    ScriptedCloud(CertifiedKey keys) {
        this(
                new HttpServerOptions()
                        .setSsl(true)
                        .setKeyCertOptions(new PemKeyCertOptions()
                                .setCertValue(Buffer.buffer(keys.certificate()))
                                .setKeyValue(Buffer.buffer(keys.key().text()))),
                "https://localhost:");
    }

    private ScriptedCloud(HttpServerOptions options, String start) {
        HttpServer server = vertx.createHttpServer(options)
                .exceptionHandler(handshake -> {})
                .requestHandler(request -> request.body().onSuccess(body -> respond(request, body)));
        url = start + await(server.listen(0, "127.0.0.1")).actualPort();
        on(SIGN_IN, token("first", 60, catalog("One")));
        on("GET /compute/v2.1/limits", ok("""
                {'limits': {'absolute': {'maxTotalCores': 20, 'totalCoresUsed': 3, 'maxTotalRAMSize': -1, 'totalRAMUsed': 2048,
                 'maxTotalInstances': 10, 'totalInstancesUsed': 2}}}"""));
        on(
                "GET /compute/v2.1/flavors/detail",
                ok("{'flavors': [{'id': '1', 'name': 'small', 'vcpus': 1, 'ram': 512, 'disk': 10}]}"));
        on("GET /compute/v2.1/servers/detail", ok("{'servers': []}"));
        on("POST /compute/v2.1/servers", answer(202, "{'server': {'id': 's1'}}"));
        on("GET /network/v2.0/extensions", ok("{'extensions': [{'alias': 'router'}]}"));
        on("GET /network/v2.0/networks", ok("""
                {'networks': [{'id': 'n1', 'name': 'private', 'project_id': 'p1'}, {'id': 'n2', 'name': 'common', 'shared': true},
                 {'id': 'n3', 'name': 'public', 'router:external': true}]}"""));
        on(
                "GET /network/v2.0/quotas/p1/details",
                ok(
                        "{'quota': {'floatingip': {'limit': 5, 'used': 1, 'reserved': 1}, 'port': {'limit': 9, 'used': 2}}}"));
        on("GET /network/v2.0/floatingips", ok("{'floatingips': []}"));
        on(
                "GET /image/v2/images",
                ok("{'images': [{'id': 'i1', 'name': 'debian', 'status': 'active', 'min_disk': 30}]}"));
        connect(LOGIN, "");
    }

    static Step ok(String body) {
        return answer(200, body);
    }

    static Step answer(int status, String body, String... headers) {
        return new Step(status, body, List.of(headers));
    }

    static JsonObject json(String text) {
        return new JsonObject(text.replace('\'', '"'));
    }

    /** By a clock that is years behind. */
    static Step token(String text, int minutes, String... catalogs) {
        Instant issued = Instant.parse("2001-01-01T00:00:00.000001Z");
        return answer(
                201,
                "{'token': {'project': {'id': 'p1'}, 'issued_at': '%s', 'expires_at': '%s', 'catalog': [%s]}}"
                        .formatted(issued, issued.plusSeconds(minutes * 60L), String.join(",", catalogs)),
                "X-Subject-Token",
                text);
    }

    static Blueprint blueprint(Map<String, Long> disks, String userData) {
        return new Blueprint(
                MARK,
                "web",
                "debian",
                new Flavor("1", "small", Resources.of(1000, 512 << 20), true),
                disks,
                userData == null ? null : new Confidential(userData),
                0);
    }

    String catalog(String region) {
        return String.join(
                ",",
                service("compute", region, "public", "/compute/v2.1"),
                service("network", region, "public", "/network/"),
                service("image", region, "public", "/image/v2"));
    }

    String service(String type, String region, String face, String path) {
        return "{'type': '%s', 'endpoints': [{'region_id': '%s', 'interface': '%s', 'url': '%s'}]}"
                .formatted(type, region, face, url + path);
    }

    void addCinder() {
        on(SIGN_IN, token("first", 60, catalog("One"), service("volumev3", "One", "public", "/volume/v3/p1")));
    }

    /** A new client. Takes the insides of its credentials and of its {@link CloudSpec}. */
    void connect(String login, String spec) {
        var credentials = json("{'openstack': {'authUrl': '%s/identity', %s}}".formatted(url, login));
        client = new OpenStackProvider()
                .cloud(
                        vertx,
                        SettingsReader.with("dial.loopbackOnly=true"),
                        new CloudAccount(
                                "openstack",
                                null,
                                Json.read(json("{" + spec + "}").encode(), CloudSpec.class),
                                null),
                        Json.read(credentials.encode(), Credentials.class))
                .orElseThrow();
    }

    /** A request is a method and a path. One with a query too has a script of its own. */
    void on(String request, Step... steps) {
        scripts.put(request, new ConcurrentLinkedQueue<>(List.of(steps)));
    }

    List<Call> calls(String request) {
        return calls.getOrDefault(request, List.of());
    }

    Call last(String request) {
        return calls(request).get(calls(request).size() - 1);
    }

    /** On the client's one event loop. */
    <T> T ask(Function<Cloud, Future<T>> call) {
        Promise<T> result = Promise.promise();
        context.runOnContext(now -> Future.succeededFuture(client).compose(call).onComplete(result));
        return await(result.future());
    }

    <T> Throwable failure(Function<Cloud, Future<T>> call) {
        Throwable thrown = catchThrowable(() -> ask(call));
        assertThat(thrown).isInstanceOf(IllegalStateException.class);
        return thrown.getCause();
    }

    /** The message of a call that must fail in this way. */
    <T> String refusal(CloudFault.Sort sort, Function<Cloud, Future<T>> call) {
        Throwable failure = failure(call);
        assertThat(failure)
                .isInstanceOfSatisfying(
                        CloudFault.class,
                        fault -> assertThat(fault.sort()).as(fault.getMessage()).isEqualTo(sort));
        return failure.getMessage();
    }

    @Override
    public void close() {
        await(vertx.close());
    }

    private void respond(HttpServerRequest request, Buffer body) {
        String name = request.method() + " " + request.path();
        calls.computeIfAbsent(name, first -> new CopyOnWriteArrayList<>())
                .add(new Call(request.query(), request.headers(), body));
        Queue<Step> script = scripts.getOrDefault(request.method() + " " + request.uri(), scripts.get(name));
        Step step = script == null
                ? answer(404, "{'itemNotFound': {'message': 'Not here.'}}")
                : script.size() > 1 ? script.remove() : script.element();
        for (int i = 0; i < step.headers().size(); i += 2)
            request.response().putHeader(step.headers().get(i), step.headers().get(i + 1));
        request.response().setStatusCode(step.status()).end(step.body().replace('\'', '"'));
    }
}
