package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.collector.ProfileBatch;
import dev.muster.proto.collector.ProfileReplies;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ProfileRequest;
import io.vertx.core.Future;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.List;

/** Takes many profiles in one call, each as {@link ProfileService} takes one. */
final class ProfileBatchService implements GrpcService {
    private final ProfileService profiles;

    ProfileBatchService(ProfileService profiles) {
        this.profiles = profiles;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return CollectorProtocols.PROFILE_BATCHES;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(server, CollectorProtocols.SEND_PROFILES, ProfileBatch::parseFrom, this::take);
        return Future.succeededFuture();
    }

    private Future<ProfileReplies> take(ProfileBatch batch, GrpcServerRequest<?, ?> call) {
        if (batch.getProfilesCount() > CollectorProtocols.MOST_A_BATCH) {
            return Future.failedFuture(new CallFailed(
                    GrpcStatus.RESOURCE_EXHAUSTED,
                    "A call may have %d profiles at most, and this has %d. Split it."
                            .formatted(CollectorProtocols.MOST_A_BATCH, batch.getProfilesCount())));
        }
        List<ProfileRequest> requests = batch.getProfilesList().stream()
                .map(message -> new ProfileRequest(message, null))
                .toList();
        return profiles.take(requests, call)
                .map(replies ->
                        ProfileReplies.newBuilder().addAllReplies(replies).build());
    }
}
