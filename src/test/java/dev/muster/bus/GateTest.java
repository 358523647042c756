package dev.muster.bus;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Role;
import dev.muster.model.Token;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The gate beside a store that it cannot rely on: one that is away, or whose notices are lost. */
class GateTest {
    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Context loop = vertx.getOrCreateContext();
    private final Map<String, Resource> stored = new ConcurrentHashMap<>();
    private final List<Event> feed = new CopyOnWriteArrayList<>();
    private final AtomicInteger reads = new AtomicInteger();
    private final String secret = TokenSecrets.fresh();
    private volatile boolean away;
    private volatile boolean pruned;
    private Gate gate;

    @BeforeEach
    void start() {
        var bus = vertx.eventBus();
        StoreBus.LIST.serve(
                bus, query -> answer(new Outcome.Ok<>(new Page<>(List.copyOf(stored.values()), null, feed.size()))));
        StoreBus.GET.serve(
                bus, lookup -> answer(new Outcome.Ok<>(stored.get(lookup.key().name()))));
        StoreBus.EVENTS.serve(bus, query -> {
            List<Event> all = List.copyOf(feed);
            return answer(
                    pruned
                            ? new Outcome.Refused<>(Problem.invalid("after", "is gone", ""))
                            : new Outcome.Ok<>(new StoreBus.EventPage(
                                    all.subList(query.after().intValue(), all.size()), all.size(), all.size())));
        });
        gate = onLoop(() -> Future.succeededFuture(Gate.ofServer("root").at(vertx)));
    }

    @AfterEach
    void stop() {
        await(vertx.close());
    }

    @Test
    void aKnownTokenNeedsNoStoreAndAnUnknownOneIsNotCalledWrongWithoutIt() {
        store(token(false));
        assertThat(admit(secret)).isEqualTo("host");
        away = true;
        assertThat(onLoop(() ->
                        Future.succeededFuture(gate.admit("Bearer " + secret).isComplete())))
                .isTrue();
        assertThat(List.of(admit(secret), admit("root"))).containsExactly("host", "admin");
        assertThat(admit(TokenSecrets.fresh())).startsWith("The token cannot be checked now");
        assertThat(admit("typo")).isEqualTo("The bearer token is not valid.");
    }

    @Test
    void aTokenThatIsSaidToHaveChangedIsNotTrustedWhileTheStoreIsAway() {
        store(token(false));
        assertThat(admit(secret)).isEqualTo("host");
        away = true;
        store(token(false).withPhase(Token.Phase.REVOKED));
        StoreBus.TOKENS_CHANGED.publish(vertx.eventBus(), new StoreBus.TokensChanged(feed.size(), List.of("host")));
        eventually(() -> assertThat(admit(secret)).startsWith("The token cannot be checked now"));
        away = false;
        assertThat(admit(secret)).isEqualTo("Token host was revoked.");
    }

    @Test
    void aRevocationEndsAWatchThoughItsNoticeAndItsEventAreLost() {
        store(token(false));
        assertThat(admit(secret)).isEqualTo("host");
        var told = new CopyOnWriteArrayList<String>();
        onLoop(() -> Future.succeededFuture(gate.watch(token(false).principal(), lapse -> told.add(lapse.detail()))));
        pruned = true;
        store(token(false).withPhase(Token.Phase.REVOKED));
        eventually(() -> assertThat(told).contains("Token host was revoked."));
    }

    @Test
    void aFloodOfWrongTokensSharesItsReads() {
        List<Outcome<Principal>> verdicts = onLoop(() -> Future.all(IntStream.range(0, 1000)
                        .mapToObj(i -> gate.admit("Bearer " + TokenSecrets.fresh()))
                        .toList())
                .map(all -> all.<Outcome<Principal>>list()));
        assertThat(verdicts).map(GateTest::said).containsOnly("The bearer token is not valid.");
        assertThat(reads).hasValue(2);
    }

    @Test
    void aCertificateCountsOnlyOnceItsTokenIsSpentAndTheSecretOnlyUntilThen() {
        store(token(false));
        assertThat(certified("uid")).isEqualTo("Token host was deleted.");
        store(token(true));
        assertThat(certified("uid")).isEqualTo("host");
        assertThat(certified("earlier-uid")).isEqualTo("Token host was deleted.");
        assertThat(admit(secret)).contains("already been used");
    }

    private Token token(boolean certified) {
        return new Token(
                Metadata.of(Key.global("host"), Map.of()).created("uid", Instant.EPOCH),
                new Token.Spec(null, certified ? Role.CLUSTER : Role.JOIN, List.of(), "rack", null, null),
                new Token.Status(Token.Phase.ACTIVE, null, "admin", certified, TokenSecrets.digest(secret)));
    }

    private void store(Token token) {
        stored.put("host", token);
        feed.add(new Event(
                feed.size() + 1L,
                Instant.EPOCH,
                EventType.TOKEN_CREATED,
                Kind.TOKEN,
                null,
                "host",
                "uid",
                "admin",
                "",
                Event.Data.NONE));
    }

    private <T> Future<Outcome<T>> answer(Outcome<T> outcome) {
        reads.incrementAndGet();
        return away ? Future.failedFuture("away") : Future.succeededFuture(outcome);
    }

    private String admit(String offered) {
        return said(onLoop(() -> gate.admit("Bearer " + offered)));
    }

    private String certified(String uid) {
        return said(onLoop(() -> gate.admitCertified("host", uid)));
    }

    private <T> T onLoop(Supplier<Future<T>> work) {
        return await(Future.future(done -> loop.runOnContext(now -> work.get().onComplete(done))));
    }

    private static String said(Outcome<Principal> outcome) {
        return outcome.fold(Principal::name, Problem::detail);
    }
}
