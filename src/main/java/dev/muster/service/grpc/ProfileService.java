package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.UnknownFieldSet;
import dev.muster.bus.CollectorBus;
import dev.muster.bus.CollectorBus.Receipt;
import dev.muster.bus.Gate;
import dev.muster.model.InvalidField;
import dev.muster.model.Outcome;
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
import io.vertx.core.http.HttpHeaders;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import org.jspecify.annotations.Nullable;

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
    private final Gate gate;

    ProfileService(EventBus bus, Settings.Providers providers, Gate gate) {
        this.bus = bus;
        this.providers = providers;
        this.gate = gate;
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
                (request, call) -> take(request, call.headers().get(HttpHeaders.AUTHORIZATION))
                        .map(receipt -> reply(request, receipt)));
        return Future.succeededFuture();
    }

    private Future<Receipt> take(ProfileRequest request, @Nullable String authorization) {
        // These fields choose what is dialled and which profile wins, so they are not for anonymous callers.
        if (ProfileMessages.hasOwnFields(request.message()) && gate.admit(authorization) instanceof Outcome.Refused) {
            return refuse("Provider, Uid, Revision and Spec need a bearer token. Send one, or leave them out.");
        }
        Profile profile;
        try {
            profile = request.profile(providers);
        } catch (InvalidField invalid) {
            return refuse(invalid.field() + " " + invalid.getMessage() + ".");
        }
        return CollectorBus.PROFILE
                .ask(bus, profile)
                .recover(cause -> Future.failedFuture(new CallFailed(
                        GrpcStatus.UNAVAILABLE,
                        "No collector is running in this server now. Send the profile again later.")));
    }

    private static Future<Receipt> refuse(String message) {
        return Future.succeededFuture(new Receipt(false, PeerText.tidy(message), ""));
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
