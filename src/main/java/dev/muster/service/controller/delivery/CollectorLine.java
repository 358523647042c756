package dev.muster.service.controller.delivery;

import dev.muster.bus.CollectorBus;
import dev.muster.bus.CollectorBus.Receipt;
import dev.muster.model.Profile;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile;
import dev.muster.proto.collector.ProfileBatch;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.List;

/** The way to one collector. A failure that is a {@link CallFailed} says whether the collector is absent. */
interface CollectorLine {
    Duration DEADLINE = Duration.ofSeconds(3);

    /** Gives a receipt for each, in order. The messages are those profiles, as gRPC carries them. */
    Future<List<Receipt>> send(List<Profile> profiles, List<ClusterProfile> messages);

    Future<?> close();

    /** A lone profile goes by the Centaurus method. */
    record OverGrpc(Caller caller) implements CollectorLine {
        @Override
        public Future<List<Receipt>> send(List<Profile> profiles, List<ClusterProfile> messages) {
            if (messages.size() == 1)
                return caller.call(CollectorProtocols.SEND_PROFILE, messages.get(0), DEADLINE)
                        .map(reply -> List.of(receipt(reply)));
            return caller.call(
                            CollectorProtocols.SEND_PROFILES,
                            ProfileBatch.newBuilder().addAllProfiles(messages).build(),
                            DEADLINE)
                    .compose(answer -> answer.getRepliesCount() == messages.size()
                            ? Future.succeededFuture(answer.getRepliesList().stream()
                                    .map(OverGrpc::receipt)
                                    .toList())
                            : Future.failedFuture(
                                    "%d profiles got %d replies".formatted(messages.size(), answer.getRepliesCount())));
        }

        @Override
        public Future<?> close() {
            return caller.close();
        }

        private static Receipt receipt(ReturnMessageClusterProfile reply) {
            return new Receipt(
                    reply.getReturnCode() == ReturnMessageClusterProfile.CodeType.OK,
                    reply.getMessage(),
                    reply.getIncarnation());
        }
    }

    /** A member has a share just while it answers on the event bus, so its profiles take that way too. */
    record ToMember(EventBus bus, String member) implements CollectorLine {
        @Override
        public Future<List<Receipt>> send(List<Profile> profiles, List<ClusterProfile> messages) {
            return CollectorBus.PROFILES
                    .askAt(bus, member, profiles)
                    .recover(cause -> Future.failedFuture(
                            new CallFailed(GrpcStatus.UNAVAILABLE, String.valueOf(cause.getMessage()))));
        }

        @Override
        public Future<?> close() {
            return Future.succeededFuture();
        }
    }
}
