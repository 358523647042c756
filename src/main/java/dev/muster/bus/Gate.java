package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Says who a bearer token belongs to. Every way in asks here, over HTTP and gRPC alike. */
public final class Gate {
    public static final String ADMINISTRATOR = "admin";
    private static final String SCHEME = "Bearer ";

    private final byte[] adminToken;

    public Gate(String adminToken) {
        this.adminToken = adminToken.getBytes(StandardCharsets.UTF_8);
    }

    /** Takes the value of an {@code Authorization} header, and gives the actor's name. */
    public Outcome<String> admit(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return refuse("The request has no bearer token.");
        }
        byte[] offered = authorization.substring(SCHEME.length()).strip().getBytes(StandardCharsets.UTF_8);
        return MessageDigest.isEqual(offered, adminToken)
                ? new Outcome.Ok<>(ADMINISTRATOR)
                : refuse("The bearer token is not valid.");
    }

    private static Outcome<String> refuse(String detail) {
        return new Outcome.Refused<>(
                new Problem(
                        ErrorCode.UNAUTHENTICATED,
                        detail,
                        "Send `Authorization: Bearer TOKEN`. The administrator's token is in admin.token, in the server's data directory."));
    }
}
