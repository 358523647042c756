package dev.muster.service.grpc;

import static dev.muster.rpc.Wire.fields;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import dev.muster.bus.CollectorBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.Gate;
import dev.muster.core.Observation.HealthReported;
import dev.muster.core.Observation.Stamp;
import dev.muster.format.SettingsReader;
import dev.muster.model.Health;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.collector.ReportBatch;
import dev.muster.proto.health.HealthCheckRequest;
import dev.muster.proto.health.HealthCheckResponse;
import dev.muster.proto.health.HealthCheckResponse.ServingStatus;
import dev.muster.proto.reflection.ServerReflectionRequest;
import dev.muster.proto.reflection.ServerReflectionResponse;
import dev.muster.proto.reflection.ServiceResponse;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.Peer;
import dev.muster.rpc.ReportMessages;
import dev.muster.testing.Profiles;
import dev.muster.testing.ScriptedProvider;
import dev.muster.testing.StandInController;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.grpc.client.GrpcClientResponse;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Calls go out as plain HTTP/2 with paths and field numbers spelled out, as a program with no part of ours sends them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GrpcVerticleTest {
    private static final String TOKEN = "secret";
    private static final String PROFILE = "/proto.ClusterProtocol/SendClusterProfile";
    private static final String STATUS = "/proto.ResourceCollectorProtocol/UpdateClusterStatus";
    private static final String HEALTH = "/grpc.health.v1.Health/Check";
    private static final String REPORT = "/muster.v1.CollectorSession/Report";
    private static final String PROFILES = "/muster.v1.CollectorProfiles/Send";
    private static final String SESSION = "/muster.v1.CollectorSession/Open";
    private static final String REFLECTION = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final StandInController controller = new StandInController(vertx);
    private final HttpClientAgent http = vertx.createHttpClient(
            new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
    private final int strict = serve(false);
    private final int lenient = serve(true);
    private final Caller caller = new Caller(vertx, new Peer(new HostPort("127.0.0.1", strict), TOKEN));

    private record Answer(GrpcStatus status, ByteString message) {}

    GrpcVerticleTest() {
        await(CollectorBus.PROFILES.serve(
                vertx.eventBus(),
                profiles -> Future.succeededFuture(profiles.stream()
                        .map(profile -> new CollectorBus.Receipt(true, "", ""))
                        .toList())));
    }

    @BeforeEach
    void heal() {
        controller.commitWith(Future.succeededFuture());
    }

    @AfterAll
    void stop() {
        await(vertx.close());
    }

    @Test
    void onlyHealthIsOpenWithoutAValidToken() {
        for (String path : List.of(PROFILE, STATUS, PROFILES, REPORT, SESSION, REFLECTION, "/no.Such/Method")) {
            assertThat(call(strict, null, path, fields()).status()).as(path).isEqualTo(GrpcStatus.UNAUTHENTICATED);
            assertThat(call(strict, "wrong", path, fields()).status()).as(path).isEqualTo(GrpcStatus.UNAUTHENTICATED);
        }
        assertThat(call(strict, null, HEALTH, fields())).isEqualTo(ok(1, 1));
        assertThat(call("/no.Such/Method", fields()).status()).isEqualTo(GrpcStatus.UNIMPLEMENTED);
    }

    @Test
    void anonymousCollectorsGetTheTwoCentaurusMethodsAndNoMore() {
        assertThat(call(lenient, null, PROFILE, fields(1, "team", 2, "a", 4, "Created")))
                .isEqualTo(ok(1, "team", 2, "a", 3, 1));
        assertThat(call(lenient, null, STATUS, fields(1, "team", 2, "a", 3, 1))).isEqualTo(ok(1, "team", 2, "a", 3, 1));
        for (String path : List.of(PROFILES, REPORT, SESSION, REFLECTION)) {
            assertThat(call(lenient, null, path, fields()).status()).as(path).isEqualTo(GrpcStatus.UNAUTHENTICATED);
        }
        assertThat(call(lenient, null, PROFILE, fields(2, "a", 102, 99)))
                .isEqualTo(ok(
                        2,
                        "a",
                        4,
                        "Provider, Uid, Revision and Spec need a bearer token. Send one, or leave them out."));
    }

    @Test
    void anOutsideReportHasNoStampAndOursHasOne() {
        call(STATUS, fields(2, "b", 3, 2));
        call(STATUS, fields(2, "b", 3, 3, 100, "u1", 101, "run", 102, 9, 103, "no\0route"));
        call(STATUS, fields(2, "b", 103, "bad password", 104, 1));
        var key = new Key("default", "b");
        assertThat(controller.stored("b"))
                .containsExactly(
                        new HealthReported(key, null, Health.State.DOWN, "A collector reported it down."),
                        new HealthReported(key, new Stamp("u1", "run", 9), Health.State.UNREACHABLE, "no route"),
                        new HealthReported(key, null, Health.State.UNWATCHABLE, "bad password"));
    }

    @Test
    void anUnknownClusterOrStateGetsOkWithReturnCodeZero() {
        assertThat(call(STATUS, fields(2, "stranger", 3, 1)))
                .isEqualTo(ok(
                        2,
                        "stranger",
                        100,
                        "Cluster stranger is not registered. A report registers nothing: use the REST API."));
        for (long state : new long[] {0, 4, -1, (1L << 32) + 1}) {
            assertThat(call(STATUS, fields(2, "c", 3, state)))
                    .isEqualTo(ok(
                            2, "c", 100, "State must be 1 (ready), 2 (down) or 3 (unreachable), was " + state + "."));
        }
        assertThat(controller.stored("c")).isEmpty();
    }

    @Test
    void aReportThatCouldNotBeStoredIsUnavailable() {
        controller.commitWith(Future.failedFuture("The database is away."));
        assertThat(call(STATUS, fields(2, "d", 3, 1)).status()).isEqualTo(GrpcStatus.UNAVAILABLE);
    }

    @Test
    void reportsThatComeDuringACommitShareOneMessageAndEachGetsItsOwnAnswer() {
        Promise<Void> commit = Promise.promise();
        controller.commitWith(commit.future());
        int before = controller.messages();
        List<String> names = List.of("e1", "e2", "stranger", "e3");
        var answers = new ArrayList<Future<Answer>>();
        for (String name : names) {
            answers.add(send(strict, TOKEN, STATUS, frame(fields(2, name, 3, 1))));
            // It follows the report on one connection, so its answer shows that the report has arrived.
            call(HEALTH, fields());
        }
        commit.complete();
        for (int i : new int[] {0, 1, 3}) assertThat(await(answers.get(i))).isEqualTo(ok(2, names.get(i), 3, 1));
        assertThat(await(answers.get(2)).message().toStringUtf8()).contains("not registered");
        assertThat(controller.messages() - before).isEqualTo(2);
    }

    @Test
    void theOlderFormIsAcceptedAndItsRefusalSpellsOutTheZero() {
        assertThat(call(PROFILE, fields(1, "team", 2, "f", 3, "{\"clusterspec\": {\"cpucapacity\": 4}}")))
                .isEqualTo(ok(1, "team", 2, "f", 3, 1));
        ByteString refusal =
                call(PROFILE, fields(1, "team", 2, "f", 3, "{oops")).message();
        assertThat(refusal.toStringUtf8()).contains("is not JSON");
        assertThat(refusal.endsWith(fields(3, 0))).isTrue();
    }

    @Test
    void aMessageThatCannotBeReadGetsAStatusThatSaysSo() {
        for (String path : List.of(PROFILE, STATUS, HEALTH, PROFILES, REPORT, SESSION, REFLECTION)) {
            assertThat(call(path, ByteString.fromHex("0aff")).status()).as(path).isEqualTo(GrpcStatus.INVALID_ARGUMENT);
        }
        assertThat(await(send(strict, TOKEN, STATUS, Buffer.buffer())).status()).isEqualTo(GrpcStatus.INVALID_ARGUMENT);
        Buffer huge = Buffer.buffer()
                .appendByte((byte) 0)
                .appendInt(Caller.MAX_MESSAGE_BYTES + 1)
                .appendBytes(new byte[100]);
        assertThat(await(send(strict, TOKEN, STATUS, huge)).status()).isEqualTo(GrpcStatus.RESOURCE_EXHAUSTED);
        assertThat(call(HEALTH, fields())).isEqualTo(ok(1, 1));
    }

    @Test
    void aRoomThatCouldNotBeStoredIsRefusedAlone() {
        var reports = ReportBatch.newBuilder()
                .setIncarnation("run")
                .addRooms(ReportMessages.write(Profiles.ref("g1"), 1, ScriptedProvider.ROOM).toBuilder()
                        .putTotal("storage/\0", 1))
                .addRooms(ReportMessages.write(Profiles.ref("g2"), 2, ScriptedProvider.ROOM).toBuilder()
                        .putTotal("cpu", -1))
                .addRooms(ReportMessages.write(Profiles.ref("g3"), 3, ScriptedProvider.ROOM));
        assertThat(await(caller.call(CollectorProtocols.REPORT, reports.build(), PATIENCE))
                        .getRefusalsList())
                .hasSize(2)
                .contains("The room of cluster g2 is not valid: cpu must be 0 or more.");
        assertThat(controller.story("g1")).isEmpty();
        assertThat(controller.story("g3")).containsExactly("room");
    }

    @Test
    void eachProfileOfABatchGetsItsOwnReply() {
        assertThat(call(PROFILES, fields(1, fields(2, "h1"), 1, fields(2, "h2", 4, "Gone"), 1, fields(2, "h3"))))
                .isEqualTo(ok(
                        1, fields(2, "h1", 3, 1),
                        1,
                                fields(
                                        2,
                                        "h2",
                                        4,
                                        "ClusterStatus must be Created, Updated, ready, Deleted or empty, was \"Gone\"."),
                        1, fields(2, "h3", 3, 1)));
    }

    @Test
    void roomsAndStatesOfABatchShareOneMessageAndEachStateGetsItsOwnReply() {
        int before = controller.messages();
        var batch = ReportBatch.newBuilder()
                .setIncarnation("run")
                .addStates(ClusterState.newBuilder().setName("i1").setState(9))
                .addStates(ClusterState.newBuilder().setName("stranger").setState(1))
                .addStates(ClusterState.newBuilder().setName("i2").setState(1))
                .addRooms(ReportMessages.write(Profiles.ref("i2"), 1, ScriptedProvider.ROOM));
        assertThat(await(caller.call(CollectorProtocols.REPORT, batch.build(), PATIENCE))
                        .getRepliesList())
                .extracting(reply -> reply.getName() + " " + reply.getReturnCode())
                .containsExactly("i1 0", "stranger 0", "i2 1");
        assertThat(controller.story("i2")).containsExactly("room", "READY");
        assertThat(controller.messages() - before).isOne();
    }

    @Test
    void aBatchThatIsTooLongIsRefusedWhole() {
        ByteString profiles = ByteString.copyFrom(Collections.nCopies(1001, fields(1, fields(2, "j"))));
        ByteString states = ByteString.copyFrom(Collections.nCopies(1001, fields(3, fields(2, "j", 3, 1))));
        assertThat(call(PROFILES, profiles).status()).isEqualTo(GrpcStatus.RESOURCE_EXHAUSTED);
        assertThat(call(REPORT, states).status()).isEqualTo(GrpcStatus.RESOURCE_EXHAUSTED);
        assertThat(controller.stored("j")).isEmpty();
    }

    @Test
    void healthFollowsTheController() {
        assertThat(call(HEALTH, fields(1, "proto.ClusterProtocol"))).isEqualTo(ok(1, 1));
        assertThat(call(HEALTH, fields(1, "no.Such")).status()).isEqualTo(GrpcStatus.NOT_FOUND);

        var seen = new ConcurrentLinkedQueue<ServingStatus>();
        caller.open(HealthService.WATCH).onSuccess(call -> {
            call.response().onSuccess(replies -> replies.handler(reply -> seen.add(reply.getStatus())));
            call.end(HealthCheckRequest.getDefaultInstance());
        });
        eventually(() -> assertThat(seen).containsExactly(ServingStatus.SERVING));
        controller.commitWith(Future.failedFuture("The database is away."));
        assertThat(call(HEALTH, fields())).isEqualTo(ok(1, 2));
        eventually(() -> assertThat(seen).containsExactly(ServingStatus.SERVING, ServingStatus.NOT_SERVING));
    }

    @Test
    void watchersThatCancelOrVanishMakeRoomForOthers() {
        var watcher = new Caller(vertx, new Peer(new HostPort("127.0.0.1", lenient), null));
        var calls = new ArrayList<GrpcClientResponse<HealthCheckRequest, HealthCheckResponse>>();
        for (int i = 0; i < HealthService.MOST_WATCHERS; i++) calls.add(watch(watcher));
        assertThat(watch(watcher).status()).isEqualTo(GrpcStatus.RESOURCE_EXHAUSTED);

        calls.get(0).request().cancel();
        eventually(() -> assertThat(watch(watcher).status()).isNull());
        await(watcher.close());
        var next = new Caller(vertx, new Peer(new HostPort("127.0.0.1", lenient), null));
        eventually(() -> assertThat(watch(next).status()).isNull());
    }

    @Test
    void reflectionListsServicesAndGivesFilesWithTheirDependencies() throws Exception {
        for (var version : Reflection.VERSIONS) {
            Function<ServerReflectionRequest.Builder, ServerReflectionResponse> ask =
                    request -> await(caller.call(Reflection.method(version), request.build(), PATIENCE));
            assertThat(ask.apply(ServerReflectionRequest.newBuilder().setListServices(""))
                            .getListServicesResponse()
                            .getServiceList())
                    .extracting(ServiceResponse::getName)
                    .contains(
                            "proto.ClusterProtocol",
                            "proto.ResourceCollectorProtocol",
                            "muster.v1.CollectorSession",
                            "grpc.health.v1.Health");

            var files = new ArrayList<String>();
            var symbol = ServerReflectionRequest.newBuilder()
                    .setFileContainingSymbol("grpc.reflection.v1alpha.ServerReflection.ServerReflectionInfo");
            for (ByteString file : ask.apply(symbol).getFileDescriptorResponse().getFileDescriptorProtoList())
                files.add(FileDescriptorProto.parseFrom(file).getName());
            assertThat(files)
                    .containsExactly("grpc/reflection/v1alpha/reflection.proto", "grpc/reflection/v1/reflection.proto");

            assertThat(ask.apply(ServerReflectionRequest.newBuilder().setFileContainingSymbol("proto.Nothing"))
                            .getErrorResponse()
                            .getErrorCode())
                    .isEqualTo(5);
        }
    }

    /** A watch that was taken has no status yet. */
    private static GrpcClientResponse<HealthCheckRequest, HealthCheckResponse> watch(Caller caller) {
        return await(
                caller.open(HealthService.WATCH).compose(call -> call.send(HealthCheckRequest.getDefaultInstance())));
    }

    private int serve(boolean anonymous) {
        var server = new GrpcVerticle(
                SettingsReader.with("grpc.address=127.0.0.1:0", "grpc.anonymousCollectors=" + anonymous),
                new Gate(TOKEN),
                List.of());
        await(vertx.deployVerticle(server));
        return server.port();
    }

    private static Answer ok(Object... pairs) {
        return new Answer(GrpcStatus.OK, fields(pairs));
    }

    private Answer call(String path, ByteString message) {
        return call(strict, TOKEN, path, message);
    }

    private Answer call(int port, String token, String path, ByteString message) {
        return await(send(port, token, path, frame(message)));
    }

    private static Buffer frame(ByteString message) {
        return Buffer.buffer().appendByte((byte) 0).appendInt(message.size()).appendBytes(message.toByteArray());
    }

    private Future<Answer> send(int port, String token, String path, Buffer body) {
        var request = await(http.request(HttpMethod.POST, port, "127.0.0.1", path))
                .putHeader("content-type", "application/grpc")
                .putHeader("te", "trailers");
        if (token != null) request.putHeader("authorization", "Bearer " + token);
        Future<Answer> answer = request.response()
                .compose(response -> response.body()
                        .map(reply -> new Answer(
                                GrpcStatus.valueOf(Integer.parseInt(Objects.requireNonNullElse(
                                        response.getTrailer("grpc-status"), response.getHeader("grpc-status")))),
                                reply.length() == 0
                                        ? ByteString.EMPTY
                                        : ByteString.copyFrom(reply.getBytes(5, reply.length())))));
        await(request.end(body));
        return answer;
    }
}
