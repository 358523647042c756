package dev.muster.benchmark;

import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Merge;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Pick;
import dev.muster.core.placement.Pool;
import dev.muster.core.placement.Site;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Plays the controller to one pool. The oldest instances stop as new ones are placed, so the fleet never fills, and each
 * inquiry carries the clusters that the placement before it changed.
 */
final class BusyFleet {
    private final Pool pool = new Pool();
    private final Map<String, Tenancy> clusters = new LinkedHashMap<>();
    private final Deque<Pick> running = new ArrayDeque<>();
    private final Set<Tenancy> changed = new LinkedHashSet<>();
    private long sequence;

    BusyFleet(int size) {
        var random = new Random(1);
        for (int index = 0; index < size; index++) {
            var tenancy = new Tenancy(index, random);
            clusters.put(tenancy.site().uid(), tenancy);
        }
        changed.addAll(clusters.values());
        ask(List.of());
    }

    List<Pick> place(Demand demand) {
        List<Offer> offers = ask(List.of(new Inquiry.Question(demand, false)));
        List<Pick> picks = Merge.of(
                        demand,
                        offers,
                        uid -> Optional.ofNullable(clusters.get(uid)).map(Tenancy::site))
                .picks();
        if (picks.size() != demand.count())
            throw new IllegalStateException(
                    "Only " + picks.size() + " of " + demand.count() + " instances were placed.");
        for (Pick pick : picks) changing(pick).take(pick.seat());
        running.addAll(picks);
        while (running.size() > clusters.size()) {
            Pick oldest = running.remove();
            changing(oldest).release(oldest.seat());
        }
        return picks;
    }

    private List<Offer> ask(List<Inquiry.Question> questions) {
        List<Site> sites = changed.stream().map(Tenancy::site).toList();
        changed.clear();
        Answer answer = pool.answer(new Inquiry("scheduler-1", null, sequence++, sites, List.of(), questions));
        if (answer instanceof Answer.Offers offers) return offers.offers();
        throw new IllegalStateException("The pool answered " + answer);
    }

    private Tenancy changing(Pick pick) {
        Tenancy tenancy = Objects.requireNonNull(clusters.get(pick.site().uid()));
        changed.add(tenancy);
        return tenancy;
    }
}
