package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Purview;
import dev.muster.model.Resource;
import dev.muster.model.Token;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.eventbus.EventBus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One verticle's copy of the stored tokens, which follows the event feed. One read is under way at a time, so a flood of
 * wrong tokens costs the database no more than one does. While the store is away, the copy stays as it was.
 */
final class KnownTokens {
    private static final int EVENTS_A_READ = 200;
    private static final int TOKENS_A_READ = 5000;
    private static final EventFilter ABOUT_TOKENS = new EventFilter(Kind.TOKEN, null, null, Purview.ALL);

    private final EventBus bus;
    private final Map<String, Token> byName = new HashMap<>();
    private final Map<String, Token> byDigest = new HashMap<>();

    /** Those that are said to have changed, each with the revision that the copy must reach. */
    private final Map<String, Long> doubted = new HashMap<>();

    /** Absent until the first load. */
    private @Nullable Long through;

    private boolean reading;
    private @Nullable Promise<Void> nextRead;

    KnownTokens(EventBus bus) {
        this.bus = bus;
    }

    @Nullable
    Token named(String name) {
        return byName.get(name);
    }

    @Nullable
    Token withDigest(String digest) {
        return byDigest.get(digest);
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    boolean isInDoubt(Token token) {
        return doubted.containsKey(token.metadata().name());
    }

    void doubt(StoreBus.TokensChanged notice) {
        for (String name : notice.names()) {
            if (byName.containsKey(name)) doubted.merge(name, notice.revision(), Math::max);
        }
    }

    /** Succeeds when the copy has all that was committed before this call. A read that is under way may lack some of that. */
    Future<Void> catchUp() {
        if (nextRead == null) nextRead = Promise.promise();
        Future<Void> caughtUp = nextRead.future();
        readIfAsked();
        return caughtUp;
    }

    private void readIfAsked() {
        Promise<Void> asked = nextRead;
        if (reading || asked == null) return;
        nextRead = null;
        reading = true;
        (through == null ? load(null, new ArrayList<>(), null) : follow(through)).onComplete(done -> {
            asked.handle(done);
            reading = false;
            readIfAsked();
        });
    }

    private Future<Void> follow(long after) {
        return StoreBus.EVENTS
                .ask(bus, ABOUT_TOKENS.page(after, EVENTS_A_READ))
                .compose(outcome -> outcome.fold(this::take, gone -> load(null, new ArrayList<>(), null)));
    }

    private Future<Void> take(StoreBus.EventPage page) {
        List<Future<Void>> reads = page.items().stream()
                .map(Event::name)
                .distinct()
                .map(name -> reread(String.valueOf(name)))
                .toList();
        return Future.join(reads).compose(all -> {
            reach(page.through());
            return page.through() < page.revision() ? follow(page.through()) : Future.succeededFuture();
        });
    }

    private Future<Void> reread(String name) {
        return StoreBus.GET
                .ask(bus, new StoreBus.Lookup(Kind.TOKEN, Key.global(name)))
                .compose(found -> {
                    if (found instanceof Outcome.Refused<Resource> refused
                            && refused.problem().code() != ErrorCode.NOT_FOUND) return failure(refused.problem());
                    Token before = byName.remove(name);
                    if (before != null) byDigest.remove(before.status().digest());
                    if (found instanceof Outcome.Ok<Resource> stored) keep((Token) stored.value());
                    return Future.succeededFuture();
                });
    }

    /** What changes between the pages has events after the revision of the first. */
    private Future<Void> load(@Nullable String cursor, List<Resource> all, @Nullable Long first) {
        var query = new StoreBus.ListQuery(Kind.TOKEN, null, List.of(), null, null, null, TOKENS_A_READ, cursor);
        return StoreBus.LIST
                .ask(bus, query)
                .compose(outcome -> outcome.fold(
                        page -> {
                            long revision = first == null ? page.revision() : first;
                            all.addAll(page.items());
                            if (page.next() != null) return load(page.next(), all, revision);
                            byName.clear();
                            byDigest.clear();
                            all.forEach(token -> keep((Token) token));
                            reach(revision);
                            return Future.<Void>succeededFuture();
                        },
                        KnownTokens::failure));
    }

    private void keep(Token token) {
        byName.put(token.metadata().name(), token);
        byDigest.put(token.status().digest(), token);
    }

    private void reach(long revision) {
        through = revision;
        doubted.values().removeIf(needed -> needed <= revision);
    }

    private static Future<Void> failure(Problem problem) {
        return Future.failedFuture(problem.detail());
    }
}
