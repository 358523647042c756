package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.AuditBus;
import dev.muster.bus.ControllerBus;
import dev.muster.core.Terms;
import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Principal;
import dev.muster.model.Role;
import dev.muster.proto.AgentProto.CertifyReply;
import dev.muster.proto.AgentProto.CertifyRequest;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Issuer;
import dev.muster.rpc.pki.SigningRequest;
import dev.muster.rpc.pki.StoredIssuer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** Signs agents' keys: the first for a join token, and each later one for the certificate before it. */
public final class CertificateService implements GrpcService {
    private final Vertx vertx;
    private final Duration lifetime;
    private final StoredIssuer issuer;

    public CertificateService(Vertx vertx, Duration lifetime) {
        this.vertx = vertx;
        this.lifetime = lifetime;
        this.issuer = new StoredIssuer(vertx);
    }

    @Override
    public ServiceDescriptor descriptor() {
        return AgentMessages.CERTIFICATES;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(server, AgentMessages.CERTIFY, CertifyRequest::parseFrom, this::certify);
        return Future.succeededFuture();
    }

    /** All that can fail comes before the token is spent. */
    private Future<CertifyReply> certify(CertifyRequest request, GrpcServerRequest<?, ?> call) {
        Terms terms = Terms.of(Reception.callerOf(call)).from(Reception.originOf(call));
        return certify(request, call, terms).onFailure(cause -> {
            if (cause instanceof CallFailed failed)
                AuditBus.refused(
                        vertx.eventBus(),
                        terms.principal(),
                        terms.origin(),
                        AuditRecord.Target.of(Kind.TOKEN, Key.global(terms.actor())),
                        true,
                        codeOf(failed.status()));
        });
    }

    private static ErrorCode codeOf(GrpcStatus status) {
        return switch (status) {
            case UNAUTHENTICATED -> ErrorCode.UNAUTHENTICATED;
            case PERMISSION_DENIED -> ErrorCode.FORBIDDEN;
            case INVALID_ARGUMENT -> ErrorCode.INVALID;
            default -> ErrorCode.UNAVAILABLE;
        };
    }

    private Future<CertifyReply> certify(CertifyRequest request, GrpcServerRequest<?, ?> call, Terms terms) {
        Principal caller = terms.principal();
        if (caller.role() != Role.JOIN
                && !CertifiedCallers.decides(call.headers().get(HttpHeaders.AUTHORIZATION)))
            return refuse(GrpcStatus.PERMISSION_DENIED, "Only a join token is traded for a certificate.");
        Key cluster = Objects.requireNonNull(caller.cluster());
        if (!cluster.namespace().equals(request.getNamespace())
                || !cluster.name().equals(request.getCluster()))
            return refuse(
                    GrpcStatus.INVALID_ARGUMENT,
                    "Token %s is for another cluster. Give --namespace %s --cluster %s."
                            .formatted(caller.name(), cluster.namespace(), cluster.name()));
        return vertx.executeBlocking(() -> keyIn(request), false)
                .compose(key -> issuer.get().compose(own -> spend(terms).compose(holder -> sign(own, holder, key))));
    }

    private static PublicKey keyIn(CertifyRequest request) {
        try {
            return SigningRequest.keyIn(request.getSigningRequest());
        } catch (GeneralSecurityException unfit) {
            throw new CallFailed(
                    GrpcStatus.INVALID_ARGUMENT, "signing_request cannot be used: " + unfit.getMessage() + ".");
        }
    }

    private Future<Principal> spend(Terms terms) {
        Principal caller = terms.principal();
        if (caller.role() != Role.JOIN) return Future.succeededFuture(caller);
        return ControllerBus.SPEND
                .ask(vertx.eventBus(), terms)
                .compose(spent ->
                        spent.fold(Future::succeededFuture, problem -> Future.failedFuture(Calls.failure(problem))));
    }

    private Future<CertifyReply> sign(Issuer own, Principal holder, PublicKey key) {
        return vertx.executeBlocking(
                () -> CertifyReply.newBuilder()
                        .setCertificates(Identity.pem(
                                own.client(CertifiedCallers.subjectOf(holder), key, Instant.now(), lifetime)))
                        .build(),
                false);
    }

    private static <T> Future<T> refuse(GrpcStatus status, String why) {
        return Future.failedFuture(new CallFailed(status, why));
    }
}
