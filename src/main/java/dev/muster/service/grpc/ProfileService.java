package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.UnknownFieldSet;
import dev.muster.bus.CollectorBus;
import dev.muster.bus.CollectorBus.Receipt;
import dev.muster.model.InvalidField;
import dev.muster.model.Principal;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile.CodeType;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.ProfileMessages;
import dev.muster.rpc.ProfileRequest;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;

/** The collector's side of the Centaurus protocols: takes profiles. */
final class ProfileService implements GrpcService {
    /** The older reply is proto2, whose readers may insist on a code. proto3 would leave a zero out. */
    private static final UnknownFieldSet EXPLICIT_ERROR = UnknownFieldSet.newBuilder()
            .addField(
                    ReturnMessageClusterProfile.RETURNCODE_FIELD_NUMBER,
                    UnknownFieldSet.Field.newBuilder()
                            .addVarint(CodeType.Error_VALUE)
                            .build())
            .build();

    private final EventBus bus;
    private final Settings.Providers providers;

    ProfileService(EventBus bus, Settings.Providers providers) {
        this.bus = bus;
        this.providers = providers;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return CollectorProtocols.PROFILES;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(
                server,
                CollectorProtocols.SEND_PROFILE,
                ProfileRequest::parse,
                (request, call) -> take(List.of(request), call).map(replies -> replies.get(0)));
        return Future.succeededFuture();
    }

    /** Hands the valid ones to the collector in one message, and gives a reply for each in order. */
    Future<List<ReturnMessageClusterProfile>> take(List<ProfileRequest> requests, GrpcServerRequest<?, ?> call) {
        boolean anonymous = Reception.callerOf(call).equals(Principal.ANONYMOUS);
        var valid = new ArrayList<Profile>();
        var refusals = new HashMap<Integer, Receipt>();
        for (int i = 0; i < requests.size(); i++) {
            try {
                valid.add(read(requests.get(i), anonymous));
            } catch (InvalidField invalid) {
                refusals.put(
                        i, new Receipt(false, PeerText.tidy(invalid.field() + " " + invalid.getMessage() + "."), ""));
            }
        }
        return handOver(valid).map(receipts -> {
            Iterator<Receipt> taken = receipts.iterator();
            var replies = new ArrayList<ReturnMessageClusterProfile>();
            for (int i = 0; i < requests.size(); i++) {
                Receipt refusal = refusals.get(i);
                replies.add(reply(requests.get(i), refusal != null ? refusal : taken.next()));
            }
            return replies;
        });
    }

    private Profile read(ProfileRequest request, boolean anonymous) {
        // These fields choose what is dialled and which profile wins, so they are not for anonymous callers.
        if (anonymous && ProfileMessages.hasOwnFields(request.message())) {
            throw new InvalidField(
                    "Provider, Uid, Revision and Spec", "need a bearer token. Send one, or leave them out");
        }
        return request.profile(providers);
    }

    private Future<List<Receipt>> handOver(List<Profile> profiles) {
        if (profiles.isEmpty()) return Future.succeededFuture(List.of());
        return CollectorBus.PROFILES
                .ask(bus, List.copyOf(profiles))
                .recover(cause -> Future.failedFuture(new CallFailed(
                        GrpcStatus.UNAVAILABLE,
                        "No collector is running in this server now. Send the profile again later.")));
    }

    private static ReturnMessageClusterProfile reply(ProfileRequest request, Receipt receipt) {
        var reply = ReturnMessageClusterProfile.newBuilder()
                .setClusterNameSpace(request.message().getClusterNameSpace())
                .setClusterName(request.message().getClusterName())
                .setReturnCode(receipt.accepted() ? CodeType.OK : CodeType.Error)
                .setMessage(receipt.message())
                .setIncarnation(receipt.incarnation());
        if (request.json() != null && !receipt.accepted()) reply.setUnknownFields(EXPLICIT_ERROR);
        return reply.build();
    }
}
