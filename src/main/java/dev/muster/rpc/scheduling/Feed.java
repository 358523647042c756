package dev.muster.rpc.scheduling;

import com.google.protobuf.MessageLite;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.core.placement.Tally;
import dev.muster.model.Spelling;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.proto.scheduler.PlacementOffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The controller's end of the calls to one scheduler. It cuts an inquiry into calls whose messages and replies are of a
 * bounded size, and so numbers the calls by itself. Use it for one inquiry at a time.
 */
public final class Feed {
    private static final int MOST_BYTES = 1 << 20;

    /** About 6 MB of reply. */
    private static final int MOST_CANDIDATES = 100_000;

    private final int mostBytes;
    private final int mostCandidates;
    private final Set<String> pool = new HashSet<>();
    private String id = "";
    private long nextCall;
    private long nextInquiry;

    /** All that an exhaustive answer depends on. */
    private record Search(
            Shape shape, Set<String> excluded, @Nullable Instant healthyBy) {}

    public Feed() {
        this(MOST_BYTES, MOST_CANDIDATES);
    }

    Feed(int mostBytes, int mostCandidates) {
        this.mostBytes = mostBytes;
        this.mostCandidates = mostCandidates;
    }

    /** Empty when the inquiry does not follow one that was answered in full, which makes it out of step. */
    public Optional<Exchange> begin(Inquiry inquiry) {
        if (inquiry.sequence() == 0) {
            id = UUID.randomUUID().toString();
            nextCall = 0;
            pool.clear();
        } else if (inquiry.sequence() != nextInquiry) {
            return Optional.empty();
        }
        nextInquiry = 0;
        return Optional.of(new Exchange(inquiry));
    }

    /** The calls for one inquiry. Send {@link #next}, and give its reply to {@link #take}, until that has the answer. */
    public final class Exchange {
        private final Inquiry inquiry;
        private final List<Inquiry.Question> questions = new ArrayList<>();

        /** For each of the inquiry's questions, which of those above answers it. */
        private final List<Integer> answeredBy = new ArrayList<>();

        private final List<Offer> offers = new ArrayList<>();
        private int removedSent;
        private int changedSent;
        private int questionsSent;

        private Exchange(Inquiry inquiry) {
            this.inquiry = inquiry;
            var searches = new HashMap<Search, Integer>();
            for (Inquiry.Question question : inquiry.questions()) {
                Demand demand = question.demand();
                Integer twin = question.exhaustive()
                        ? searches.putIfAbsent(
                                new Search(demand.shape(), demand.excluded(), demand.healthyBy()), questions.size())
                        : null;
                answeredBy.add(twin == null ? questions.size() : twin);
                if (twin == null) questions.add(question);
            }
        }

        public PlaceRequest next() {
            var call = PlaceRequest.newBuilder()
                    .setScheduler(inquiry.scheduler())
                    .setFeed(id)
                    .setSequence(nextCall++);
            long bytes = 0;
            while (bytes < mostBytes && removedSent < inquiry.removed().size()) {
                String uid = inquiry.removed().get(removedSent++);
                pool.remove(uid);
                call.addRemoved(uid);
                bytes += uid.length();
            }
            while (bytes < mostBytes && changedSent < inquiry.changed().size()) {
                Site site = inquiry.changed().get(changedSent++);
                pool.add(site.uid());
                bytes += add(SiteMessages.write(site), call::addChanged);
            }
            for (long candidates = 0; bytes < mostBytes && questionsSent < questions.size(); questionsSent++) {
                Inquiry.Question question = questions.get(questionsSent);
                candidates += question.exhaustive()
                        ? pool.size()
                        : Math.min(pool.size(), question.demand().count());
                if (candidates > mostCandidates && call.getRequestsCount() > 0) break;
                bytes += add(QuestionMessages.write(question), call::addRequests);
            }
            return call.build();
        }

        /** Empty while more calls are needed. */
        public Optional<Answer> take(PlaceReply reply) {
            return switch (reply.getResultCase()) {
                case OFFERS -> take(reply.getOffers().getOffersList());
                case OUT_OF_STEP -> Optional.of(new Answer.OutOfStep());
                case ERROR -> Optional.of(new Answer.Failed(OfferMessages.error(reply.getError())));
                case RESULT_NOT_SET -> take(List.of());
            };
        }

        private Optional<Answer> take(List<PlacementOffer> given) {
            int asked = questionsSent - offers.size();
            if (given.size() != asked) {
                return Optional.of(new Answer.Failed("it gave %s for %s."
                        .formatted(Spelling.count(given.size(), "offer"), Spelling.count(asked, "request"))));
            }
            for (PlacementOffer message : given) {
                Offer offer = OfferMessages.read(message);
                offers.add(questions.get(offers.size()).exhaustive() ? accountForAll(offer) : offer);
            }
            if (removedSent < inquiry.removed().size()
                    || changedSent < inquiry.changed().size()
                    || questionsSent < questions.size()) return Optional.empty();
            nextInquiry = inquiry.sequence() + 1;
            return Optional.of(
                    new Answer.Offers(answeredBy.stream().map(offers::get).toList()));
        }
    }

    /** A refusal must account for every cluster, though a scheduler may keep no tally. */
    private Offer accountForAll(Offer offer) {
        int rest = pool.size() - offer.candidates().size();
        for (int count : offer.tally().removed().values()) rest -= count;
        return rest <= 0 || offer.error() != null
                ? offer
                : new Offer(offer.candidates(), offer.tally().plus(Tally.of(Filter.NOT_OFFERED, rest)), null);
    }

    /** Gives the part's size. */
    private static <M extends MessageLite> int add(M part, Consumer<M> adder) {
        adder.accept(part);
        return part.getSerializedSize();
    }
}
