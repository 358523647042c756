package dev.muster.rpc.scheduling;

import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Pool;
import dev.muster.core.placement.Site;
import dev.muster.model.InvalidField;
import dev.muster.model.Require;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.rpc.PeerText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The scheduler's end of the calls: a pool for each scheduler name. Use it for one call at a time. */
public final class Pools {
    static final int MOST_POOLS = 256;
    private static final int MOST_CLUSTERS = 500_000;
    private static final PlaceReply OUT_OF_STEP = PlaceReply.newBuilder()
            .setOutOfStep(PlaceReply.OutOfStep.getDefaultInstance())
            .build();

    /** The one that was used longest ago comes first. If it is dropped, its next call is out of step, and so refills it. */
    private final Map<String, Held> pools = new LinkedHashMap<>(16, 0.75f, true);

    private record Held(String feed, Pool pool, Set<String> uids) {}

    public PlaceReply answer(PlaceRequest call) {
        List<Site> changed;
        try {
            Require.name("scheduler", call.getScheduler());
            changed = call.getChangedList().stream().map(SiteMessages::read).toList();
        } catch (InvalidField invalid) {
            return error("the pool is not valid: " + describe(invalid));
        }
        if (call.getSequence() == 0)
            pools.put(call.getScheduler(), new Held(call.getFeed(), new Pool(), new HashSet<>()));
        Held held = pools.get(call.getScheduler());
        if (held == null || !held.feed().equals(call.getFeed())) return OUT_OF_STEP;

        var questions = new ArrayList<Inquiry.Question>();
        var refusals = new TreeMap<Integer, Offer>();
        for (int i = 0; i < call.getRequestsCount(); i++) {
            try {
                questions.add(QuestionMessages.read(call.getRequests(i)));
            } catch (InvalidField invalid) {
                refusals.put(i, Offer.failed("the request is not valid: " + describe(invalid)));
            }
        }
        var inquiry =
                new Inquiry(call.getScheduler(), null, call.getSequence(), changed, call.getRemovedList(), questions);
        if (!(held.pool().answer(inquiry) instanceof Answer.Offers answer)) return OUT_OF_STEP;
        inquiry.removed().forEach(held.uids()::remove);
        changed.forEach(site -> held.uids().add(site.uid()));
        evict();
        if (pools.isEmpty())
            return error("a pool may have %d clusters at most. Add more schedulers.".formatted(MOST_CLUSTERS));
        var offers = new ArrayList<>(answer.offers());
        refusals.forEach(offers::add);
        return PlaceReply.newBuilder()
                .setOffers(PlaceReply.Offers.newBuilder()
                        .addAllOffers(offers.stream().map(OfferMessages::write).toList()))
                .build();
    }

    private void evict() {
        long clusters =
                pools.values().stream().mapToLong(held -> held.uids().size()).sum();
        for (Iterator<Held> eldest = pools.values().iterator();
                pools.size() > MOST_POOLS || clusters > MOST_CLUSTERS;
                eldest.remove()) {
            clusters -= eldest.next().uids().size();
        }
    }

    private static String describe(InvalidField invalid) {
        return PeerText.tidy(invalid.field() + " " + invalid.getMessage() + ".").strip();
    }

    private static PlaceReply error(String text) {
        return PlaceReply.newBuilder().setError(text).build();
    }
}
