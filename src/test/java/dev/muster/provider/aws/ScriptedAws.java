package dev.muster.provider.aws;

import static dev.muster.testing.Eventually.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Blueprint;
import dev.muster.model.Bytes;
import dev.muster.model.CloudLogins;
import dev.muster.model.CloudSpec;
import dev.muster.model.Confidential;
import dev.muster.model.Flavor;
import dev.muster.model.MachineMark;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server on loopback that answers as it is told to, and a cloud that calls it. It begins as an empty account with one image. */
final class ScriptedAws implements AutoCloseable {
    static final String SECRET = "wJalr/secret+key";
    static final String IMAGE = "ami-0123456789abcdef0";
    static final MachineMark MARK = new MachineMark("home", "owner", "uid-1", Resources.of(2000, Bytes.GIB));
    static final Flavor SMALL = new Flavor("t3.small", "t3.small", Resources.of(2000, 2 * Bytes.GIB), true);
    private static final Settings SETTINGS = SettingsReader.with("dial.loopbackOnly=true");

    private final Vertx vertx = Vertx.vertx();
    private final Context loop = vertx.getOrCreateContext();
    private final Map<String, Function<Call, Reply>> script = new ConcurrentHashMap<>();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Instant now = Instant.EPOCH;
    private Cloud cloud;

    record Call(String action, Map<String, String> fields, MultiMap headers, String path, String body) {}

    record Reply(int status, String body) {}

    ScriptedAws() {
        server = await(vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> answer(request, body.toString())))
                .listen(0, "127.0.0.1"));
        lists("DescribeVpcs", "vpcSet", "<vpcId>vpc-1</vpcId>");
        lists("DescribeImages", "imagesSet", image("available"));
        lists("DescribeInstances", "reservationSet");
        lists("DescribeAddresses", "addressesSet");
        lists("DescribeInstanceTypes", "instanceTypeSet");
        lists("DescribeAccountAttributes", "accountAttributeSet");
        lists("RunInstances", "instancesSet", instance("i-1", "pending", ""));
        open("{}");
    }

    /** A new session, with this {@code spec.cloud}. */
    void open(String spec) {
        open(spec, null);
    }

    void open(String spec, String sessionToken) {
        var login = new CloudLogins.Aws(
                "eu-west-1",
                "AKIDEXAMPLE",
                new Confidential(SECRET),
                sessionToken == null ? null : new Confidential(sessionToken),
                "http://127.0.0.1:" + server.actualPort(),
                null);
        cloud = new AwsCloud(vertx, SETTINGS, login, Json.read(spec, CloudSpec.class), () -> now);
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    void on(String action, Function<Call, Reply> reply) {
        script.put(action, reply);
    }

    void accepts(String... actions) {
        for (String action : actions) on(action, call -> result(call, ""));
    }

    void lists(String action, String set, String... items) {
        on(action, call -> result(call, set(set, items)));
    }

    void refuses(String action, int status, String code) {
        on(action, call -> error(status, code, "Its own words."));
    }

    void hasInstances(String... instances) {
        lists("DescribeInstances", "reservationSet", set("instancesSet", instances));
    }

    <T> T ask(Function<Cloud, Future<T>> question) {
        Promise<T> answer = Promise.promise();
        loop.runOnContext(
                start -> Future.succeededFuture(cloud).compose(question).onComplete(answer));
        return await(answer.future());
    }

    /** The sort of its fault, or UNKNOWN, and then the message. */
    String failure(Function<Cloud, Future<?>> question) {
        return ask(asked -> question.apply(asked)
                .map("It succeeded.")
                .otherwise(cause ->
                        (cause instanceof CloudFault fault ? fault.sort() : "UNKNOWN") + ": " + cause.getMessage()));
    }

    List<Call> calls(String action) {
        return calls.stream().filter(call -> call.action().equals(action)).toList();
    }

    List<String> actions() {
        return calls.stream().map(Call::action).toList();
    }

    Map<String, String> last(String action) {
        return calls(action).get(calls(action).size() - 1).fields();
    }

    @Override
    public void close() {
        await(vertx.close());
    }

    static Blueprint blueprint(int attempt) {
        return new Blueprint(MARK, "web-1", IMAGE, SMALL, Map.of(), null, attempt);
    }

    static Reply result(Call call, String content) {
        return new Reply(
                200,
                "<%sResponse xmlns=\"http://ec2.amazonaws.com/doc/2016-11-15/\">%s</%1$sResponse>"
                        .formatted(call.action(), content));
    }

    static Reply error(int status, String code, String message) {
        return new Reply(
                status,
                "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors></Response>"
                        .formatted(code, message));
    }

    static String set(String name, String... items) {
        return Stream.of(items)
                .map(item -> "<item>" + item + "</item>")
                .collect(Collectors.joining("", "<" + name + ">", "</" + name + ">"));
    }

    static String marked() {
        return set(
                "tagSet", "<key>Name</key><value>web-1</value>", "<key>muster</key><value>" + MARK.text() + "</value>");
    }

    static String instance(String id, String state, String more) {
        return "<instanceId>%s</instanceId><instanceState><name>%s</name></instanceState>%s".formatted(id, state, more);
    }

    static String image(String state) {
        return "<imageId>%s</imageId><imageState>%s</imageState>".formatted(IMAGE, state)
                + set(
                        "blockDeviceMapping",
                        "<deviceName>/dev/xvda</deviceName><ebs><volumeSize>8</volumeSize><deleteOnTermination>false</deleteOnTermination></ebs>",
                        "<deviceName>/dev/xvdf</deviceName><virtualName>ephemeral0</virtualName>");
    }

    private void answer(HttpServerRequest request, String body) {
        var fields = new HashMap<String, String>();
        String target = request.getHeader("X-Amz-Target");
        if (target == null) {
            for (String field : body.split("&", -1))
                fields.put(
                        field.substring(0, field.indexOf('=')),
                        URLDecoder.decode(field.substring(field.indexOf('=') + 1), UTF_8));
        }
        var call = new Call(
                target == null ? fields.get("Action") : target, fields, request.headers(), request.path(), body);
        calls.add(call);
        Reply reply = script.getOrDefault(
                        call.action(), unknown -> error(403, "UnauthorizedOperation", "Not in the script."))
                .apply(call);
        request.response().setStatusCode(reply.status()).end(reply.body());
    }
}
