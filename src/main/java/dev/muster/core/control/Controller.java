package dev.muster.core.control;

import dev.muster.core.Observation;
import dev.muster.core.Snapshot;
import dev.muster.core.access.Tokens;
import dev.muster.core.cluster.Schedulers;
import dev.muster.core.fleet.Homes;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The controller's decisions, with no I/O. Its driver feeds it, commits each {@link #takeBatch batch} before acting on
 * it, and carries each {@link #takeInquiries round} to the schedulers. After a failed commit it makes a new one.
 */
public final class Controller {
    /** A gap between ticks this long means that Muster itself was stalled, and saw nothing. */
    private static final Duration STALL = Duration.ofSeconds(5);

    /** No more is placed while this many rows wait for the database. */
    private static final int FULL_BATCH = 10_000;

    private final Ledger ledger;
    private final Newsdesk newsdesk;
    private final Reconciler reconciler;
    private final Frontdesk frontdesk;
    private final Rounds rounds;
    private final Waitlist waitlist = new Waitlist();
    private final Turns turns = new Turns();
    private Instant lastTick;

    /** The seed makes uids, so no two controllers may share one. */
    public Controller(Snapshot snapshot, Policy policy, long seed, Instant now) {
        ledger = new Ledger(snapshot, policy, seed, now);
        newsdesk = new Newsdesk(ledger);
        reconciler = new Reconciler(ledger, newsdesk, waitlist, turns);
        frontdesk = new Frontdesk(ledger, reconciler, turns);
        rounds = new Rounds(ledger, reconciler, frontdesk, waitlist, turns);
        lastTick = now;
    }

    /** The reply comes in a later batch, under the request's ticket. */
    public void submit(Request request, Instant now) {
        advanceTo(now);
        frontdesk.submit(request);
    }

    /** Returns whether it is about a cluster that exists. */
    public boolean observe(Observation observation, Instant now) {
        advanceTo(now);
        return newsdesk.take(observation);
    }

    /** Call it several times a second. */
    public void tick(Instant now) {
        advanceTo(now);
        lastTick = now;
        reconciler.ringAlarms(now);
        rounds.ringAlarms(now);
        ledger.apply(Tokens.expire(ledger.situation()));
        if (ledger.batch().size() < FULL_BATCH) reconciler.expireFinished();
    }

    /** For a rehearsal: a tick after any time, all of which counts as watched. */
    public void skipTo(Instant now) {
        lastTick = now;
        tick(now);
    }

    /** For a rehearsal, which has no dispatchers: spares it an order for every instance in its first batch. */
    public void assumeOrdersKnown() {
        ledger.assumeOrdersKnown();
    }

    /** One for each scheduler; none while a round is out or nothing needs a place. */
    public List<Inquiry> takeInquiries(Instant now) {
        advanceTo(now);
        if (rounds.isOut() || ledger.batch().size() >= FULL_BATCH) return List.of();
        reconciler.drain();
        return rounds.begin();
    }

    /** Ends the round, with one answer for each inquiry, in their order. */
    public void answer(List<Answer> answers, Instant now) {
        advanceTo(now);
        reconciler.drain();
        rounds.end(answers);
    }

    /** Everything that was decided since the last one. */
    public Batch takeBatch(Instant now) {
        advanceTo(now);
        reconciler.drain();
        return ledger.closeBatch();
    }

    /** The next batch carries every order of a dispatcher that has lost track. */
    public void resendOrders(String dispatcher) {
        ledger.resendOrders(dispatcher);
    }

    /** Shares the clusters out between these, of which there must be one. Those that are new get all their orders. */
    public void setDispatchers(List<String> names) {
        Homes homes = ledger.situation().homes();
        names.stream().filter(name -> !homes.dispatchers().contains(name)).forEach(ledger::resendOrders);
        homes.setDispatchers(names);
    }

    /** Adds built-in schedulers until each of so many members can have one. */
    public void provideSchedulers(int members, Instant now) {
        advanceTo(now);
        ledger.apply(Schedulers.forMembers(ledger.situation(), members));
    }

    /** What makes a document invalid on this server, though it is well formed. */
    public Optional<Problem> check(Resource resource) {
        return Commands.check(ledger.situation(), resource);
    }

    /** Whether a command about this resource is still undecided, so that a new one would wait behind it. */
    public boolean isBusy(Kind kind, Key key) {
        return kind == Kind.WORKLOAD
                ? frontdesk.hasLine(key)
                : kind == Kind.APPLICATION && frontdesk.lobby().hasLine(key);
    }

    /** How many wait for their turn with the schedulers. */
    public int workloadsToPlace() {
        return turns.size();
    }

    /** How many the schedulers have found no place for. */
    public int workloadsWithoutPlace() {
        return waitlist.explained();
    }

    /** A resource as it is now, which may be ahead of what is stored. */
    public Optional<? extends Resource> find(Kind kind, Key key) {
        return ledger.fleet().find(kind, key);
    }

    /** For reading only. It may be ahead of what is stored. */
    public Situation situation() {
        return ledger.situation();
    }

    private void advanceTo(Instant now) {
        ledger.advanceTo(now);
        if (lastTick.plus(STALL).isBefore(now)) ledger.situation().outages().startAfresh(now);
    }
}
