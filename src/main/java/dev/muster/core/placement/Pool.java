package dev.muster.core.placement;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One scheduler's view of its clusters, and the offers that it makes from them. */
public final class Pool {
    private final Rankings rankings = new Rankings();
    private long expectedSequence;

    private record Search(
            Shape shape, Set<String> excluded, @Nullable Instant healthyBy) {}

    public Answer answer(Inquiry inquiry) {
        if (inquiry.sequence() == 0) rankings.clear();
        else if (inquiry.sequence() != expectedSequence) return new Answer.OutOfStep();
        expectedSequence = inquiry.sequence() + 1;
        inquiry.removed().forEach(rankings::remove);
        inquiry.changed().forEach(rankings::put);

        // The exhaustive questions come first, because they must see the room as it really is.
        var searches = new HashMap<Search, Offer>();
        for (Inquiry.Question question : inquiry.questions()) {
            if (question.exhaustive())
                searches.computeIfAbsent(searchFor(question.demand()), search -> everyCandidate(question.demand()));
        }
        var untouched = new LinkedHashMap<String, Site>();
        var offers = new ArrayList<Offer>();
        for (Inquiry.Question question : inquiry.questions()) {
            Demand demand = question.demand();
            offers.add(
                    question.exhaustive()
                            ? Objects.requireNonNull(searches.get(searchFor(demand)))
                            : bestCandidates(demand, untouched));
        }
        untouched.values().forEach(rankings::put);
        return new Answer.Offers(offers);
    }

    private static Search searchFor(Demand demand) {
        return new Search(demand.shape(), demand.excluded(), demand.healthyBy());
    }

    /** Sets the offered room aside for the rest of the message, so that its demands do not all pile onto one cluster. */
    private Offer bestCandidates(Demand demand, Map<String, Site> untouched) {
        var options = new ArrayList<Planner.Option>();
        for (Pick pick : rankings.shortlist(demand))
            options.add(new Planner.Option(pick.site(), pick.score(), demand.count()));
        var candidates = new LinkedHashMap<String, Offer.Candidate>();
        var lastPicks = new LinkedHashMap<String, Pick>();
        for (Pick pick : Planner.plan(demand, options).picks()) {
            candidates.computeIfAbsent(pick.site().uid(), uid -> candidate(demand.shape(), pick));
            untouched.putIfAbsent(pick.site().uid(), pick.site());
            lastPicks.put(pick.site().uid(), pick);
        }
        lastPicks.values().forEach(pick -> rankings.put(pick.site().with(pick.seat())));
        return new Offer(List.copyOf(candidates.values()), Tally.EMPTY, null);
    }

    private Offer everyCandidate(Demand demand) {
        Survey survey = Survey.of(demand, rankings.sites());
        return new Offer(
                survey.picks().stream()
                        .map(pick -> candidate(demand.shape(), pick))
                        .toList(),
                survey.tally(),
                null);
    }

    private static Offer.Candidate candidate(Shape shape, Pick pick) {
        return new Offer.Candidate(pick.site().uid(), pick.score(), Fit.count(shape, pick.site()));
    }
}
