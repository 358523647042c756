package dev.muster.testing;

import static dev.muster.testing.Eventually.await;

import dev.muster.model.HostPort;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile.CodeType;
import dev.muster.proto.collector.ProfileBatch;
import dev.muster.proto.collector.ProfileReplies;
import dev.muster.rpc.CollectorProtocols;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Another program's {@code ClusterProtocol} server, on a loopback port. It accepts every profile unless told otherwise. */
public final class ForeignCollector implements AutoCloseable {
    public enum Answer {
        ACCEPT,
        REFUSE,
        GRPC_ERROR,
        /** Until {@link #release}. */
        HOLD
    }

    private final Vertx vertx;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final Queue<ClusterProfile> attempts = new ConcurrentLinkedQueue<>();
    private final Queue<ClusterProfile> accepted = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> held = new ConcurrentLinkedQueue<>();
    private final Queue<Integer> batches = new ConcurrentLinkedQueue<>();
    private volatile String incarnation = "";
    private volatile boolean takesBatches;
    private HttpServer server;
    private int port;

    public ForeignCollector(Vertx vertx) {
        this.vertx = vertx;
        listen();
    }

    public HostPort address() {
        return new HostPort("127.0.0.1", port);
    }

    public void answer(String cluster, Answer answer) {
        answers.put(cluster, answer);
    }

    /** From now on it passes for Muster's own collector. */
    public void showIncarnation(boolean andTakeBatches) {
        incarnation = "run";
        takesBatches = andTakeBatches;
    }

    /** The size of each batch that it was sent, taken or not. */
    public List<Integer> batches() {
        return List.copyOf(batches);
    }

    public List<ClusterProfile> attempts(String cluster) {
        return attempts.stream()
                .filter(profile -> profile.getClusterName().equals(cluster))
                .toList();
    }

    /** Each as its name and status, such as {@code a Created}, since the last start. */
    public List<String> accepted() {
        return accepted.stream()
                .map(profile -> profile.getClusterName() + " " + profile.getClusterStatus())
                .toList();
    }

    /** Accepts the calls that are held. */
    public void release() {
        for (Runnable call = held.poll(); call != null; call = held.poll()) call.run();
    }

    /** Starts empty, on the same port as before. */
    public void listen() {
        accepted.clear();
        GrpcServer grpc = GrpcServer.server(vertx)
                .callHandler(
                        CollectorProtocols.SEND_PROFILE.server(),
                        call -> call.handler(profile -> take(profile, call.response())))
                .callHandler(
                        CollectorProtocols.SEND_PROFILES.server(),
                        call -> call.handler(batch -> take(batch, call.response())));
        server = await(vertx.createHttpServer().requestHandler(grpc).listen(port, "127.0.0.1"));
        port = server.actualPort();
    }

    @Override
    public void close() {
        await(server.close());
    }

    private void take(ProfileBatch batch, GrpcServerResponse<ProfileBatch, ProfileReplies> response) {
        batches.add(batch.getProfilesCount());
        if (!takesBatches) {
            response.status(GrpcStatus.UNIMPLEMENTED).end();
            return;
        }
        var replies = ProfileReplies.newBuilder();
        for (ClusterProfile profile : batch.getProfilesList()) {
            boolean accepts = answers.getOrDefault(profile.getClusterName(), Answer.ACCEPT) == Answer.ACCEPT;
            attempts.add(profile);
            if (accepts) accepted.add(profile);
            replies.addRepliesBuilder()
                    .setIncarnation(incarnation)
                    .setReturnCode(accepts ? CodeType.OK : CodeType.Error);
        }
        response.end(replies.build());
    }

    private void take(
            ClusterProfile profile, GrpcServerResponse<ClusterProfile, ReturnMessageClusterProfile> response) {
        Answer answer = answers.getOrDefault(profile.getClusterName(), Answer.ACCEPT);
        var reply = ReturnMessageClusterProfile.newBuilder()
                .setClusterNameSpace(profile.getClusterNameSpace())
                .setClusterName(profile.getClusterName())
                .setIncarnation(incarnation);
        Runnable accept = () -> {
            accepted.add(profile);
            response.end(reply.setReturnCode(CodeType.OK).build());
        };
        if (answer == Answer.HOLD) held.add(accept);
        attempts.add(profile);
        if (answer == Answer.ACCEPT) accept.run();
        if (answer == Answer.REFUSE)
            response.end(reply.setMessage("no room\0 at attempt "
                            + attempts(profile.getClusterName()).size())
                    .build());
        if (answer == Answer.GRPC_ERROR)
            response.status(GrpcStatus.INTERNAL).statusMessage("out of order").end();
    }
}
