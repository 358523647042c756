package dev.muster.rpc.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Offer;
import dev.muster.core.placement.Pool;
import dev.muster.core.placement.Site;
import dev.muster.core.placement.Tally;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.proto.scheduler.PlacementOffer;
import dev.muster.proto.scheduler.PlacementRequest;
import dev.muster.proto.scheduler.PoolCluster;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Both ends of the protocol, joined by bytes. */
class FeedTest {
    private final Pools pools = new Pools();
    private final List<PlaceRequest> calls = new ArrayList<>();
    private final RandomFleet fleet = new RandomFleet(1, 10);

    @Test
    void aPoolBehindTheWireAnswersAsALocalOneDoes() throws Exception {
        var reasons = new HashSet<Filter>();
        int candidates = 0;
        for (long seed = 0; seed < 40; seed++) {
            var random = new RandomFleet(seed, 40);
            var local = new Pool();
            // Ordinary questions see the room set aside within their call, so only exhaustive ones survive any cut.
            boolean cut = seed % 2 == 0;
            Feed feed = cut ? new Feed(600, 50) : new Feed();
            for (int round = 0; round < 8; round++) {
                var questions = new ArrayList<>(random.some(4, () -> random.question(true)));
                if (!cut) questions.addAll(random.some(6, () -> random.question(false)));
                questions.addAll(List.copyOf(questions));
                var inquiry = new Inquiry(
                        "west",
                        null,
                        round % 6,
                        random.some(40, () -> random.site(random.uid())),
                        random.some(5, random::uid),
                        questions);
                var expected = (Answer.Offers) local.answer(inquiry);
                assertThat(ask(feed, inquiry))
                        .as("seed %d, round %d", seed, round)
                        .isEqualTo(expected);
                for (Offer offer : expected.offers()) {
                    reasons.addAll(offer.tally().removed().keySet());
                    candidates += offer.candidates().size();
                }
            }
        }
        assertThat(candidates).isGreaterThan(1000);
        assertThat(reasons)
                .containsAll(EnumSet.complementOf(EnumSet.of(Filter.NOT_READY, Filter.LIMIT, Filter.NOT_OFFERED)));
    }

    @Test
    void aLargePoolGoesInCallsThatAnyGrpcServerTakesAndTheQuestionsComeLast() throws Exception {
        List<Site> sites = IntStream.range(0, 20_000)
                .mapToObj(i -> fleet.site(new UUID(0, i).toString()))
                .toList();
        var inquiry = new Inquiry("west", null, 0, sites, List.of(), List.of(fleet.question(true)));
        assertThat(ask(new Feed(), inquiry)).isEqualTo(new Pool().answer(inquiry));
        assertThat(calls.stream().map(PlaceRequest::getSerializedSize))
                .hasSizeGreaterThan(3)
                .allMatch(bytes -> bytes < 2 << 20);
        assertThat(calls.subList(0, calls.size() - 1).stream().map(PlaceRequest::getRequestsCount))
                .containsOnly(0);
    }

    @Test
    void aGapAnotherFeedAndADroppedPoolAreOutOfStep() throws Exception {
        var feed = new Feed();
        ask(feed, empty("west", 0));
        assertThat(feed.begin(empty("west", 2))).isEmpty();
        assertThat(pools.answer(calls.get(0).toBuilder().setSequence(2).build()).hasOutOfStep())
                .isTrue();
        ask(new Feed(), empty("west", 0));
        assertThat(ask(feed, empty("west", 1))).isEqualTo(new Answer.OutOfStep());
        ask(feed, empty("west", 0));
        for (int i = 0; i < Pools.MOST_POOLS; i++) ask(new Feed(), empty("other-" + i, 0));
        assertThat(ask(feed, empty("west", 1))).isEqualTo(new Answer.OutOfStep());
    }

    @Test
    void aBadRequestFailsAloneAndABadClusterFailsTheCall() {
        PlacementRequest good = QuestionMessages.write(fleet.question(false));
        var call = PlaceRequest.newBuilder()
                .setScheduler("west")
                .addRequests(good.toBuilder().setCount(-1))
                .addRequests(good);
        List<PlacementOffer> offers = pools.answer(call.build()).getOffers().getOffersList();
        assertThat(offers.get(0).getError()).contains("count must be from 0");
        assertThat(offers.get(1).hasError()).isFalse();
        assertThat(pools.answer(call.addChanged(PoolCluster.getDefaultInstance())
                                .build())
                        .getError())
                .contains("uid must be");
    }

    @Test
    void anotherProgramsAnswerIsCleanedCountedAndCompleted() {
        assertThat(answered(PlaceReply.newBuilder().setError("no\0\n" + "x".repeat(5000))))
                .isEqualTo(new Answer.Failed("no  " + "x".repeat(996) + "..."));
        assertThat(answered(PlaceReply.newBuilder())).isEqualTo(new Answer.Failed("it gave 0 offers for 1 request."));
        var twice = PlacementOffer.Candidate.newBuilder().setClusterUid("a").setFits(1);
        var reply = PlaceReply.newBuilder();
        reply.getOffersBuilder().addOffersBuilder().addCandidates(twice).addCandidates(twice);
        assertThat(answered(reply))
                .isEqualTo(new Answer.Offers(List.of(
                        new Offer(List.of(new Offer.Candidate("a", 0, 1)), Tally.of(Filter.NOT_OFFERED, 1), null))));
    }

    private Answer answered(PlaceReply.Builder reply) {
        Feed.Exchange exchange = new Feed()
                .begin(new Inquiry(
                        "west",
                        null,
                        0,
                        List.of(fleet.site("a"), fleet.site("b")),
                        List.of(),
                        List.of(fleet.question(true))))
                .orElseThrow();
        exchange.next();
        return exchange.take(reply.build()).orElseThrow();
    }

    private static Inquiry empty(String scheduler, long sequence) {
        return new Inquiry(scheduler, null, sequence, List.of(), List.of(), List.of());
    }

    private Answer ask(Feed feed, Inquiry inquiry) throws Exception {
        Feed.Exchange exchange = feed.begin(inquiry).orElseThrow();
        Optional<Answer> answer = Optional.empty();
        while (answer.isEmpty()) {
            PlaceRequest call = PlaceRequest.parseFrom(exchange.next().toByteArray());
            calls.add(call);
            answer = exchange.take(PlaceReply.parseFrom(pools.answer(call).toByteArray()));
        }
        return answer.get();
    }
}
