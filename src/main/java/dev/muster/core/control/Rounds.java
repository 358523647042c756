package dev.muster.core.control;

import dev.muster.core.cluster.Homes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Merge;
import dev.muster.core.placement.Offer;
import dev.muster.core.workload.Admission;
import dev.muster.core.workload.Opening;
import dev.muster.core.workload.Shortfall;
import dev.muster.core.workload.Wait;
import dev.muster.core.workload.WorkloadUpkeep;
import dev.muster.model.Key;
import dev.muster.model.WaitCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Puts demands to the schedulers and acts on their answers. All schedulers get the same questions, and one round is in
 * flight at a time, so a workload never has two requests out.
 */
final class Rounds {
    private static final int MOST_QUESTIONS = 1000;
    private static final int MOST_INSTANCES = 5000;

    /** A backlog of pool changes is sent ahead, so that the next demand does not have to wait for it. */
    private static final int BACKLOG_WORTH_SENDING = 500;

    /** Each lost race means that somebody else was placed, so this bounds only a demand that can never be met. */
    private static final int MOST_RETRIES = 32;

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

    List<Inquiry> begin() {
        if (!inFlight.isEmpty()) return List.of();
        var questions = new LinkedHashMap<Key, Inquiry.Question>();
        for (int instances = 0; !turns.isEmpty() && questions.size() < MOST_QUESTIONS && instances < MOST_INSTANCES; ) {
            Key workload = turns.next();
            if (questions.containsKey(workload)) continue;
            Optional<Demand> demand =
                    frontdesk.firstInLine(workload).map(Admission::demand).or(() -> backgroundDemand(workload));
            if (demand.isEmpty()) {
                turns.concluded(workload);
                continue;
            }
            questions.put(workload, new Inquiry.Question(demand.get(), turns.shortRounds(workload) > 0));
            instances += demand.get().count();
        }
        if (questions.isEmpty() && feed.backlog() < BACKLOG_WORTH_SENDING) return List.of();
        inFlight = feed.inquiries(List.of(Homes.SCHEDULER), List.copyOf(questions.values()));
        return inFlight;
    }

    /** The answers are in the order of the inquiries. */
    void end(List<Answer> answers) {
        List<Inquiry> inquiries = inFlight;
        inFlight = List.of();
        List<Inquiry.Question> questions = inquiries.get(0).questions();
        var offers = new ArrayList<List<Offer>>();
        String error = null;
        for (int i = 0; i < answers.size(); i++) {
            String scheduler = inquiries.get(i).scheduler();
            if (answers.get(i) instanceof Answer.Offers answer) offers.add(answer.offers());
            else feed.startOver(scheduler);
            if (answers.get(i) instanceof Answer.Failed failed)
                error = "Scheduler %s failed: %s".formatted(scheduler, failed.error());
        }
        for (int i = 0; i < questions.size(); i++) {
            int position = i;
            Inquiry.Question question = questions.get(i);
            if (error != null) fail(question.demand(), error);
            else if (offers.size() < answers.size()) askAgain(question.demand().workload());
            else take(question, offers.stream().map(pool -> pool.get(position)).toList());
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

    private void take(Inquiry.Question question, List<Offer> offers) {
        Key workload = question.demand().workload();
        Optional<Admission> admission = frontdesk.firstInLine(workload);
        if (admission.isPresent()) admit(question, admission.get(), offers);
        else
            opening(workload)
                    .ifPresentOrElse(opening -> fill(question, opening, offers), () -> turns.concluded(workload));
    }

    private void admit(Inquiry.Question question, Admission admission, List<Offer> offers) {
        Key workload = question.demand().workload();
        waitlist.release(workload);
        Optional<Decision> decision = admission.demand().asksLike(question.demand())
                ? admission.decide(offers, question.exhaustive(), mayRetry(workload))
                : Optional.empty();
        if (decision.isEmpty()) {
            turns.fellShort(workload);
            askAgain(workload);
            return;
        }
        turns.concluded(workload);
        frontdesk.concludeFirst(workload, decision.get());
    }

    private void fill(Inquiry.Question question, Opening opening, List<Offer> offers) {
        Demand demand = opening.demand();
        Key workload = demand.workload();
        if (!demand.asksLike(question.demand())) {
            askAgain(workload);
            return;
        }
        boolean undisturbed = waitlist.holds(question.demand());
        Merge merge = Merge.of(demand, offers, ledger.fleet()::site);
        if (merge.picks().isEmpty() && question.exhaustive() && !(merge.raced() && mayRetry(workload))) {
            waitlist.explain(workload, Shortfall.of(ledger.situation(), demand, merge.tally()));
            turns.concluded(workload);
            if (undisturbed) waitlist.add(demand);
        } else {
            if (merge.picks().size() < demand.count()) turns.fellShort(workload);
            else turns.concluded(workload);
            if (merge.picks().isEmpty()) waitlist.release(workload);
            else waitlist.forget(workload);
            ledger.apply(opening.fill(merge.picks()));
        }
        reconciler.settleWorkload(workload);
    }

    private void fail(Demand demand, String error) {
        Key workload = demand.workload();
        turns.concluded(workload);
        frontdesk
                .firstInLine(workload)
                .ifPresent(admission -> frontdesk.concludeFirst(workload, admission.schedulerFailed(error)));
        if (backgroundDemand(workload).isEmpty()) return;
        waitlist.explain(workload, new Wait(WaitCode.SCHEDULER_FAILED, error + " It is asked again shortly."));
        retries.set(workload, ledger.situation().now().plus(PAUSE_AFTER_ERROR));
        ledger.agenda().workloads.add(workload);
    }

    private void askAgain(Key workload) {
        turns.add(
                workload,
                ledger.fleet()
                        .workload(workload)
                        .map(found -> found.metadata().createdAt())
                        .orElse(ledger.situation().now()));
    }

    private boolean mayRetry(Key workload) {
        return turns.shortRounds(workload) < MOST_RETRIES;
    }
}
