package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Says who a bearer token belongs to. Every way in asks here, over HTTP and gRPC alike. */
public final class Gate {
    private static final String SCHEME = "Bearer ";

    private final byte @Nullable [] token;
    private final String whereTheTokenIs;

    public Gate(String adminToken) {
        this(adminToken, "The administrator's token is in admin.token, in the server's data directory.");
    }

    private Gate(@Nullable String token, String whereTheTokenIs) {
        this.token = token == null ? null : token.getBytes(StandardCharsets.UTF_8);
        this.whereTheTokenIs = whereTheTokenIs;
    }

    /** For a part that runs alone, whose token is a setting. If that is not set, everyone is admitted. */
    public static Gate ofSetting(String key, @Nullable String token) {
        return new Gate(token, "Give the server the same " + key + " as this process.");
    }

    /** Takes the value of an {@code Authorization} header. The future never fails, and is complete at once for a known token. */
    public Future<Outcome<Principal>> admit(@Nullable String authorization) {
        return Future.succeededFuture(check(authorization));
    }

    private Outcome<Principal> check(@Nullable String authorization) {
        if (token == null) return new Outcome.Ok<>(Principal.ADMINISTRATOR);
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return refuse("The request has no bearer token.");
        }
        byte[] offered = authorization.substring(SCHEME.length()).strip().getBytes(StandardCharsets.UTF_8);
        return MessageDigest.isEqual(offered, token)
                ? new Outcome.Ok<>(Principal.ADMINISTRATOR)
                : refuse("The bearer token is not valid.");
    }

    private Outcome<Principal> refuse(String detail) {
        return new Outcome.Refused<>(new Problem(
                ErrorCode.UNAUTHENTICATED, detail, "Send `Authorization: Bearer TOKEN`. " + whereTheTokenIs));
    }
}
