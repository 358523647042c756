package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Token;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Says who a caller is. Every way in asks here, and then asks {@link Permissions} what the operation needs. */
public final class Gate {
    private static final String SCHEME = "Bearer ";
    private static final String ADMIN_TOKEN =
            "The administrator's token is in admin.token, in the server's data directory.";

    private final byte @Nullable [] token;
    private final String whereTheTokenIs;
    private final boolean hasStore;
    private final @Nullable StoredTokens stored;

    /** For a process that has no store, and so knows one token. */
    public Gate(String adminToken) {
        this(bytes(adminToken), ADMIN_TOKEN, false, null);
    }

    private Gate(byte @Nullable [] token, String whereTheTokenIs, boolean hasStore, @Nullable StoredTokens stored) {
        this.token = token;
        this.whereTheTokenIs = whereTheTokenIs;
        this.hasStore = hasStore;
        this.stored = stored;
    }

    /** It also takes stored tokens, once a verticle has made its own with {@link #at}. */
    public static Gate ofServer(String adminToken) {
        return new Gate(bytes(adminToken), ADMIN_TOKEN + " Others come from `muster token create`.", true, null);
    }

    /** For a part that runs alone, whose token is a setting. If that is not set, everyone is admitted. */
    public static Gate ofSetting(String key, @Nullable String token) {
        return new Gate(
                token == null ? null : bytes(token),
                "Give the server the same " + key + " as this process.",
                false,
                null);
    }

    /** Whether it is a server's, which alone knows stored tokens and certificates. */
    public boolean hasStore() {
        return hasStore;
    }

    /** The gate of the verticle that is starting, for use on its event loop only. */
    public Gate at(Vertx vertx) {
        return hasStore ? new Gate(token, whereTheTokenIs, true, new StoredTokens(vertx)) : this;
    }

    /** Takes the value of an {@code Authorization} header. The future never fails, and is complete at once for a known token. */
    public Future<Outcome<Principal>> admit(@Nullable String authorization) {
        if (token == null) return Future.succeededFuture(new Outcome.Ok<>(Principal.ADMINISTRATOR));
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
            return refuse(stranger("The request has no bearer token."));
        String offered = authorization.substring(SCHEME.length()).strip();
        if (MessageDigest.isEqual(bytes(offered), token))
            return Future.succeededFuture(new Outcome.Ok<>(Principal.ADMINISTRATOR));
        Problem unknown = stranger("The bearer token is not valid.");
        return stored != null && TokenSecrets.couldBeOne(offered) ? stored.bySecret(offered, unknown) : refuse(unknown);
    }

    /** Takes what a verified client certificate says of the join token that it was given for. Otherwise as {@link #admit}. */
    public Future<Outcome<Principal>> admitCertified(String name, String uid) {
        return stored == null ? refuse(Token.deleted(name)) : stored.byCertificate(name, uid);
    }

    /**
     * For what stays open. Once the caller's token is revoked, deleted or expired, the listener is told why, again and
     * again until the watch is ended by running the result.
     */
    public Runnable watch(Principal caller, Consumer<Problem> onLapse) {
        return stored == null || !caller.isStored() ? () -> {} : stored.watch(caller, onLapse);
    }

    private Problem stranger(String detail) {
        return new Problem(ErrorCode.UNAUTHENTICATED, detail, "Send `Authorization: Bearer TOKEN`. " + whereTheTokenIs);
    }

    private static Future<Outcome<Principal>> refuse(Problem problem) {
        return Future.succeededFuture(new Outcome.Refused<>(problem));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
