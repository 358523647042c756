package dev.muster.core.control;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Decision;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Merge;
import dev.muster.core.workload.Admission;
import dev.muster.core.workload.Opening;
import dev.muster.core.workload.Shortfall;
import dev.muster.core.workload.Wait;
import dev.muster.core.workload.WorkloadUpkeep;
import dev.muster.model.Key;
import dev.muster.model.WaitCode;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts demands to the schedulers and acts on their answers. All schedulers get the same questions, and one round is in
 * flight at a time, so a workload never has two requests out.
 */
final class Rounds {
    private static final int MOST_QUESTIONS = 1000;
    /** Few enough that the next round is decided while this one is being stored. */
    private static final int MOST_INSTANCES = 1000;

    /** A backlog of pool changes is sent ahead, so that the next demand does not have to wait for it. */
    private static final int BACKLOG_WORTH_SENDING = 500;

    /** Each lost race means that somebody else was placed, so this bounds only a demand that can never be met. */
    static final int MOST_RETRIES = 32;

    private static final Duration PAUSE_AFTER_ERROR = Duration.ofSeconds(1);

    private final Ledger ledger;
    private final Reconciler reconciler;
    private final Frontdesk frontdesk;
    private final Waitlist waitlist;
    private final Turns turns;
    private final PoolFeed feed;
    private final Alarms<Key> retries = new Alarms<>();
    private List<Inquiry> inFlight = List.of();

    Rounds(Ledger ledger, Reconciler reconciler, Frontdesk frontdesk, Waitlist waitlist, Turns turns) {
        this.ledger = ledger;
        this.reconciler = reconciler;
        this.frontdesk = frontdesk;
        this.waitlist = waitlist;
        this.turns = turns;
        feed = new PoolFeed(ledger.fleet(), ledger.agenda().changedSites);
    }

    void ringAlarms(Instant now) {
        retries.ring(now, workload -> {
            waitlist.release(workload);
            ledger.agenda().workloads.add(workload);
        });
    }

    boolean isOut() {
        return !inFlight.isEmpty();
    }

    /** No round may be out. */
    List<Inquiry> begin() {
        List<Inquiry.Question> joint = frontdesk.lobby().questions(MOST_QUESTIONS / 2);
        var questions = new LinkedHashMap<Key, Inquiry.Question>();
        for (int instances = 0; !turns.isEmpty() && questions.size() < MOST_QUESTIONS && instances < MOST_INSTANCES; ) {
            Key workload = turns.next();
            if (questions.containsKey(workload)) continue;
            Optional<Demand> demand = frontdesk.question(workload).or(() -> backgroundDemand(workload));
            if (demand.isEmpty()) {
                turns.concluded(workload);
                continue;
            }
            questions.put(workload, new Inquiry.Question(demand.get(), turns.shortRounds(workload) > 0));
            instances += demand.get().count();
        }
        if (joint.isEmpty() && questions.isEmpty() && feed.backlog() < BACKLOG_WORTH_SENDING) return List.of();
        inFlight = feed.inquiries(
                ledger.situation().homes().schedulers(),
                Stream.concat(joint.stream(), questions.values().stream()).toList());
        return inFlight;
    }

    /** The answers are in the order of the inquiries. */
    void end(List<Answer> answers) {
        List<Inquiry> inquiries = inFlight;
        inFlight = List.of();
        List<Inquiry.Question> questions = inquiries.get(0).questions();
        var scrutiny = new Scrutiny(ledger, feed, inquiries, answers);
        for (int i = frontdesk.lobby().take(scrutiny); i < questions.size(); i++) {
            if (scrutiny.mustRepeat()) askAgain(questions.get(i).demand().workload());
            else take(questions.get(i), scrutiny.on(i));
        }
    }

    /** It joins the waitlist as it is asked for, so that room which appears while the question is out is not missed. */
    private Optional<Demand> backgroundDemand(Key workload) {
        Optional<Demand> demand = opening(workload).map(Opening::demand);
        demand.ifPresent(waitlist::add);
        return demand;
    }

    private Optional<Opening> opening(Key workload) {
        return ledger.fleet()
                .workload(workload)
                .flatMap(found -> new WorkloadUpkeep(ledger.situation(), found).opening());
    }

    private void take(Inquiry.Question question, Scrutiny.Verdict verdict) {
        Key workload = question.demand().workload();
        Optional<Admission> admission = frontdesk.firstInLine(workload);
        if (admission.isPresent()) admit(question, admission.get(), verdict);
        else
            opening(workload)
                    .ifPresentOrElse(opening -> fill(question, opening, verdict), () -> turns.concluded(workload));
    }

    private void admit(Inquiry.Question question, Admission admission, Scrutiny.Verdict verdict) {
        Key workload = question.demand().workload();
        waitlist.release(workload);
        Optional<Decision> decision = Optional.empty();
        if (verdict.error() != null) decision = Optional.of(admission.schedulerFailed(verdict.error()));
        else if (admission.demand().asksLike(question.demand()))
            decision = admission.decide(verdict.offers(), question.exhaustive(), mayRetry(workload));
        if (decision.isEmpty()) {
            turns.fellShort(workload);
            askAgain(workload);
            return;
        }
        turns.concluded(workload);
        frontdesk.concludeFirst(workload, decision.get());
    }

    /** One scheduler's error keeps nothing from the room in the other pools. */
    private void fill(Inquiry.Question question, Opening opening, Scrutiny.Verdict verdict) {
        Demand demand = opening.demand();
        Key workload = demand.workload();
        if (!demand.asksLike(question.demand())) {
            askAgain(workload);
            return;
        }
        Merge merge = Merge.of(demand, verdict.offers(), ledger.fleet()::site);
        List<Change> changes = opening.fill(merge.picks());
        if (!changes.isEmpty()) {
            if (merge.picks().size() < demand.count()) turns.fellShort(workload);
            else turns.concluded(workload);
            waitlist.forget(workload);
            ledger.apply(changes);
        } else if (opening.isOptional()) {
            rest(question, demand, null);
        } else if (!question.exhaustive() || (merge.raced() && mayRetry(workload))) {
            turns.fellShort(workload);
            waitlist.release(workload);
        } else if (verdict.error() != null) {
            rest(
                    question,
                    demand,
                    new Wait(WaitCode.SCHEDULER_FAILED, verdict.error() + " It is asked again shortly."));
            retries.set(workload, ledger.situation().now().plus(PAUSE_AFTER_ERROR));
        } else {
            rest(question, demand, Shortfall.of(ledger.situation(), demand, merge.tally()));
        }
        reconciler.settleWorkload(workload);
    }

    /** It stays on the waitlist, unless room appeared while the question was out. */
    private void rest(Inquiry.Question question, Demand demand, @Nullable Wait reason) {
        Key workload = demand.workload();
        boolean undisturbed = waitlist.holds(question.demand());
        turns.concluded(workload);
        waitlist.forget(workload);
        if (reason != null) waitlist.explain(workload, reason);
        if (undisturbed) waitlist.add(demand);
    }

    private void askAgain(Key workload) {
        frontdesk
                .firstInLine(workload)
                .map(Admission::workload)
                .or(() -> ledger.fleet().workload(workload))
                .ifPresent(turns::add);
    }

    private boolean mayRetry(Key workload) {
        return turns.shortRounds(workload) < MOST_RETRIES;
    }
}
