package dev.muster.service.grpc;

import dev.muster.bus.Gate;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.rpc.pki.KeyProof;
import dev.muster.rpc.pki.Shown;
import dev.muster.rpc.pki.StoredIssuer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says who a caller is that has a certificate in place of a token. The certificate names the join token that it was given for. */
final class CertifiedCallers {
    private static final String PROOF = "Bearer " + KeyProof.PREFIX;

    private final Gate gate;
    private final StoredIssuer issuer;

    CertifiedCallers(Vertx vertx, Gate gate) {
        this.gate = gate;
        this.issuer = new StoredIssuer(vertx);
    }

    static String subjectOf(Principal holder) {
        return holder.name() + "/" + holder.uid();
    }

    /** Whether a call with this header is judged by its certificate. A token outranks one. */
    static boolean decides(@Nullable String authorization) {
        return authorization == null || authorization.startsWith(PROOF);
    }

    /** Empty if the call has none. The future never fails. */
    Optional<Future<Outcome<Principal>>> identify(HttpServerRequest request) {
        if (!gate.hasStore()) return Optional.empty();
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        // Over TLS the handshake is the proof, and one that could be replayed is not taken in its place.
        if (!decides(authorization) || request.isSSL() == (authorization != null)) return Optional.empty();
        Instant now = Instant.now();
        try {
            Optional<Shown> shown = authorization == null
                    ? Shown.in(request.sslSession())
                    : Optional.of(KeyProof.check(authorization.substring("Bearer ".length()), now));
            if (shown.isPresent()) shown.get().requireCurrent(now);
            return shown.map(this::admit);
        } catch (CertificateException unfit) {
            return Optional.of(refuse(String.valueOf(unfit.getMessage())));
        }
    }

    private Future<Outcome<Principal>> admit(Shown shown) {
        return issuer.get()
                .compose(
                        own -> {
                            String[] subject = shown.name().split("/", -1);
                            if (!own.pin().equals(shown.authority()))
                                return refuse("its certificate is from another Muster");
                            return subject.length == 2
                                    ? gate.admitCertified(subject[0], subject[1])
                                    : refuse("its certificate is not that of an agent");
                        },
                        cause -> Future.succeededFuture(new Outcome.Refused<>(new Problem(
                                ErrorCode.UNAVAILABLE,
                                "The certificate cannot be checked now.",
                                "Try again shortly."))));
    }

    private static Future<Outcome<Principal>> refuse(String why) {
        return Future.succeededFuture(new Outcome.Refused<>(new Problem(
                ErrorCode.UNAUTHENTICATED, "The caller is not let in: " + why + ".", "Join with a new token.")));
    }
}
