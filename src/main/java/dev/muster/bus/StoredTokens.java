package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Token;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges stored tokens for one verticle: when a request comes, and again for as long as it stays open. */
final class StoredTokens {
    /** An expiry takes this long at most to end a stream. So does a revocation whose notice was lost. */
    private static final long SWEEP_MILLIS = 1000;

    private static final int MOST_WAITING = 8192;

    private final KnownTokens known;
    private final Set<Watch> watches = new LinkedHashSet<>();
    private int waiting;

    /** Not a record, since two requests of one token are two watches. */
    private static final class Watch {
        final Principal principal;
        final Consumer<Problem> onLapse;

        Watch(Principal principal, Consumer<Problem> onLapse) {
            this.principal = principal;
            this.onLapse = onLapse;
        }
    }

    StoredTokens(Vertx vertx) {
        known = new KnownTokens(vertx.eventBus());
        StoreBus.TOKENS_CHANGED.listen(vertx.eventBus(), notice -> {
            known.doubt(notice);
            catchUp();
        });
        vertx.setPeriodic(SWEEP_MILLIS, timer -> {
            endLapsed();
            // Where no stored token is in use, the database is left alone.
            if (!known.isEmpty()) catchUp();
        });
    }

    Future<Outcome<Principal>> bySecret(String secret, Problem ifUnknown) {
        String digest = TokenSecrets.digest(secret);
        return judge(
                () -> known.withDigest(digest),
                token -> token.status().certified()
                        ? new Outcome.Refused<>(Token.spent(token.metadata().name()))
                        : verdict(token),
                ifUnknown);
    }

    Future<Outcome<Principal>> byCertificate(String name, String uid) {
        return judge(
                () -> {
                    Token token = find(name, uid);
                    return token != null && token.status().certified() ? token : null;
                },
                StoredTokens::verdict,
                Token.deleted(name));
    }

    Runnable watch(Principal principal, Consumer<Problem> onLapse) {
        var watch = new Watch(principal, onLapse);
        watches.add(watch);
        return () -> watches.remove(watch);
    }

    /** A token is called unknown only after a look at the store, since another member may have just issued it. */
    private Future<Outcome<Principal>> judge(
            Supplier<@Nullable Token> lookUp, Function<Token, Outcome<Principal>> verdict, Problem ifUnknown) {
        Token atHand = lookUp.get();
        if (atHand != null && !known.isInDoubt(atHand)) return Future.succeededFuture(verdict.apply(atHand));
        if (waiting >= MOST_WAITING) return Future.succeededFuture(notNow(ErrorCode.OVERLOADED));
        waiting++;
        return known.catchUp().transform(read -> {
            waiting--;
            if (read.failed()) return Future.succeededFuture(notNow(ErrorCode.UNAVAILABLE));
            Token token = lookUp.get();
            return Future.succeededFuture(token == null ? new Outcome.Refused<>(ifUnknown) : verdict.apply(token));
        });
    }

    private void catchUp() {
        known.catchUp().onSuccess(read -> endLapsed());
    }

    private void endLapsed() {
        Instant now = Instant.now();
        for (Watch watch : List.copyOf(watches)) {
            Token token = find(watch.principal.name(), watch.principal.uid());
            (token == null ? Optional.of(Token.deleted(watch.principal.name())) : token.lapse(now))
                    .ifPresent(watch.onLapse);
        }
    }

    private @Nullable Token find(String name, String uid) {
        Token token = known.named(name);
        return token != null && token.uid().equals(uid) ? token : null;
    }

    private static Outcome<Principal> verdict(Token token) {
        return token.lapse(Instant.now())
                .<Outcome<Principal>>map(Outcome.Refused::new)
                .orElseGet(() -> new Outcome.Ok<>(token.principal()));
    }

    /** The caller is not known yet, so it is not told what is wrong with the database. */
    private static Outcome<Principal> notNow(ErrorCode code) {
        return new Outcome.Refused<>(
                new Problem(code, "The token cannot be checked now. Nothing was done.", "Try again shortly."));
    }
}
