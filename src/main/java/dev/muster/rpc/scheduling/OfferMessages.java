package dev.muster.rpc.scheduling;

import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Tally;
import dev.muster.proto.scheduler.PlacementOffer;
import dev.muster.rpc.PeerText;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Offers to and from their messages. What is read was written by another program, and is made safe to add up and show. */
final class OfferMessages {
    private static final int MOST_CLUSTERS = 1_000_000;
    private static final Map<Filter, PlacementOffer.Reason> REASONS = Stream.of(Filter.values())
            .collect(Collectors.toUnmodifiableMap(
                    filter -> filter, filter -> PlacementOffer.Reason.valueOf("REASON_" + filter.name())));
    private static final Map<PlacementOffer.Reason, Filter> FILTERS =
            REASONS.entrySet().stream().collect(Collectors.toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));

    private OfferMessages() {}

    static PlacementOffer write(Offer offer) {
        var message = PlacementOffer.newBuilder();
        for (Offer.Candidate candidate : offer.candidates()) {
            message.addCandidates(PlacementOffer.Candidate.newBuilder()
                    .setClusterUid(candidate.clusterUid())
                    .setScore(candidate.score())
                    .setFits(candidate.fits()));
        }
        offer.tally()
                .removed()
                .forEach((filter, count) ->
                        message.addTallyBuilder().setReason(REASONS.get(filter)).setClusters(count));
        Scalars.ifGiven(
                offer.tally().nearest(),
                miss -> message.getNearestMissBuilder().setText(miss.text()).setGap(miss.gap()));
        Scalars.ifGiven(offer.error(), message::setError);
        return message.build();
    }

    /** A cluster that is named twice counts once, so that its room does too. */
    static Offer read(PlacementOffer message) {
        if (message.hasError()) return Offer.failed(error(message.getError()));
        var candidates = new LinkedHashMap<String, Offer.Candidate>();
        for (PlacementOffer.Candidate candidate : message.getCandidatesList()) {
            candidates.putIfAbsent(
                    candidate.getClusterUid(),
                    new Offer.Candidate(candidate.getClusterUid(), candidate.getScore(), candidate.getFits()));
        }
        return new Offer(List.copyOf(candidates.values()), tally(message), null);
    }

    static String error(String text) {
        String line = PeerText.tidy(text);
        return line.isBlank() ? "it gave no reason." : line;
    }

    private static Tally tally(PlacementOffer message) {
        var removed = new EnumMap<Filter, Integer>(Filter.class);
        for (PlacementOffer.RuledOut entry : message.getTallyList()) {
            Filter filter = FILTERS.get(entry.getReason());
            if (filter != null && entry.getClusters() > 0)
                removed.put(filter, Math.min(MOST_CLUSTERS, entry.getClusters()));
        }
        PlacementOffer.NearestMiss miss = message.getNearestMiss();
        return new Tally(
                removed,
                miss.getText().isBlank() ? null : new Tally.Miss(PeerText.tidy(miss.getText()), miss.getGap()));
    }
}
