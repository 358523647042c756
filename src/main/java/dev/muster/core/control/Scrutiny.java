package dev.muster.core.control;

import dev.muster.core.cluster.Schedulers;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts one round's answers into offers that can be used and errors. Another program's proposals are not trusted. */
final class Scrutiny {
    private final Ledger ledger;
    private final PoolFeed feed;
    private final Map<String, List<Offer>> offers = new HashMap<>();
    private final List<Inquiry> answered = new ArrayList<>();
    private final Map<Search, Offer> recounts = new HashMap<>();
    private @Nullable String error;
    private boolean repeat;

    private record Search(
            String scheduler,
            Shape shape,
            Set<String> excluded,
            @Nullable Instant healthyBy,
            Offer offer) {}

    /** What the pools say to one question. With an error, the offers are those of the other pools. */
    record Verdict(List<Offer> offers, @Nullable String error) {}

    Scrutiny(Ledger ledger, PoolFeed feed, List<Inquiry> inquiries, List<Answer> answers) {
        this.ledger = ledger;
        this.feed = feed;
        for (int i = 0; i < inquiries.size(); i++) take(inquiries.get(i), answers.get(i));
    }

    /** Whether a pool was not searched, and will be if the questions are asked again. */
    boolean mustRepeat() {
        return repeat && error == null;
    }

    Verdict on(int position) {
        var usable = new ArrayList<Offer>(answered.size());
        String fault = error;
        for (Inquiry inquiry : answered) {
            Offer offer =
                    Objects.requireNonNull(offers.get(inquiry.scheduler())).get(position);
            String wrong = offer.error() != null
                    ? "failed: " + offer.error()
                    : inquiry.address() == null ? null : wrongProposal(inquiry, position, offer);
            if (wrong == null) usable.add(discreet(inquiry, position, offer));
            else fault = "Scheduler " + inquiry.scheduler() + " " + wrong;
        }
        return new Verdict(usable, fault);
    }

    /** Another program's tally may count, and its nearest miss name, clusters that the asker must not know of. */
    private Offer discreet(Inquiry inquiry, int position, Offer offer) {
        Inquiry.Question question = inquiry.questions().get(position);
        Demand demand = question.demand();
        Fleet fleet = ledger.fleet();
        if (inquiry.address() == null
                || !question.exhaustive()
                || !fleet.hidesClustersFrom(demand.shape().namespace())) return offer;
        return recounts.computeIfAbsent(
                new Search(inquiry.scheduler(), demand.shape(), demand.excluded(), demand.healthyBy(), offer),
                search -> offer.recounted(
                        demand,
                        fleet.clusters().stream()
                                .filter(cluster ->
                                        cluster.isOpenTo(demand.shape().namespace())
                                                && feed.isInPool(cluster.uid(), inquiry.scheduler()))
                                .flatMap(cluster -> fleet.site(cluster.uid()).stream())
                                .toList()));
    }

    private void take(Inquiry inquiry, Answer answer) {
        if (answer instanceof Answer.Offers given
                && given.offers().size() == inquiry.questions().size()) {
            answered.add(inquiry);
            offers.put(inquiry.scheduler(), given.offers());
            return;
        }
        feed.startOver(inquiry.scheduler());
        if (answer instanceof Answer.Unreachable unreachable) {
            if (inquiry.address() != null)
                ledger.apply(Schedulers.called(
                        ledger.situation(), inquiry.scheduler(), inquiry.address(), unreachable.error()));
            if (ledger.situation().homes().schedulers().contains(inquiry.scheduler()))
                fail(inquiry, "does not answer: " + unreachable.error());
            else repeat = true;
        } else if (answer instanceof Answer.Failed failed) {
            fail(inquiry, "failed: " + failed.error());
        } else if (answer instanceof Answer.OutOfStep && inquiry.sequence() > 0) {
            repeat = true;
        } else {
            fail(inquiry, "gave an answer that does not fit the message.");
        }
    }

    private void fail(Inquiry inquiry, String what) {
        error = "Scheduler " + inquiry.scheduler() + " " + what;
    }

    /** A cluster that has changed since the question went out may have been a fair proposal; the merge judges that. */
    private @Nullable String wrongProposal(Inquiry inquiry, int position, Offer offer) {
        Demand demand = inquiry.questions().get(position).demand();
        for (Offer.Candidate candidate : offer.candidates()) {
            String uid = candidate.clusterUid();
            if (!feed.isInPool(uid, inquiry.scheduler()))
                return "proposed a cluster that is not in its pool. The proposal was rejected.";
            if (!Double.isFinite(candidate.score()) || candidate.fits() < 0)
                return "proposed a score or a count that is not a usable number. The proposal was rejected.";
            Site site = ledger.agenda().changedSites.contains(uid)
                    ? null
                    : ledger.fleet().site(uid).orElse(null);
            if (site == null) continue;
            Filter filter = demand.rulesOut(site.cluster());
            if (filter == null && Fit.seat(demand.shape(), site) == null) filter = Filter.ROOM;
            if (filter == Filter.NAMESPACE)
                return "proposed a cluster %s. The proposal was rejected.".formatted(filter.phrase());
            if (filter != null)
                return "proposed %s, a cluster %s. The proposal was rejected."
                        .formatted(site.cluster().key(), filter.phrase());
        }
        return null;
    }
}
