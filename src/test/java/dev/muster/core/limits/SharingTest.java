package dev.muster.core.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharingTest {
    private static final long SECOND = 1_000_000_000;
    private static final Holder NOISY = new Holder("noisy", true);
    private static final Holder QUIET = new Holder("quiet", true);

    @Test
    void eachGreedyHolderLeavesHalfForTheNext() {
        var shares = new Shares<Integer>(2000);

        List<Long> taken = IntStream.range(0, 4)
                .mapToObj(holder -> IntStream.range(0, 5000)
                        .filter(i -> shares.take(holder, 1))
                        .count())
                .toList();

        assertThat(taken).containsExactly(2000L, 1000L, 500L, 250L);
        shares.release(0, 1);
        assertThat(shares.take(0, 1)).as("the first is over its share now").isFalse();
        assertThat(shares.take(4, 1)).isTrue();
    }

    @Test
    void allTogetherNeverHoldMoreThanTwiceTheShareOfOne() {
        var random = new Random(1);
        var shares = new Shares<Integer>(1000);
        for (int step = 0; step < 5000; step++) {
            int holder = random.nextInt(30);
            if (random.nextInt(20) == 0) shares.release(holder, shares.heldBy(holder));
            else shares.take(holder, random.nextInt(1 << random.nextInt(11)));
            assertThat(IntStream.range(0, 30).mapToLong(shares::heldBy).sum()).isBetween(0L, 2000L);
        }
    }

    @Test
    void aCallerGetsOneSecondsBurstAndThenItsRateHoweverOftenItAsks() {
        var rates = new Rates<String>(100);
        long start = -5 * SECOND;

        assertThat(IntStream.range(0, 1000).filter(i -> rates.take("noisy", start)))
                .hasSize(100);
        assertThat(rates.take("quiet", start)).isTrue();
        assertThat(IntStream.rangeClosed(1, 10_000).filter(milli -> rates.take("noisy", start + milli * SECOND / 1000)))
                .hasSize(1000);
        assertThat(IntStream.range(0, 1000).filter(i -> rates.take("noisy", 3600 * SECOND)))
                .as("rest is not saved up")
                .hasSize(100);
        assertThat(rates.callers()).as("the quiet one is forgotten").isOne();
    }

    @Test
    void aRefusalSaysWhichLimitItWasAndTakesNoPlace() {
        var traffic = new Traffic(3, 2, 2);
        for (int i = 0; i < 2; i++) assertThat(traffic.enter(NOISY, 0)).isNull();

        assertThat(traffic.enter(NOISY, 0).detail()).startsWith("This token has 2 requests in progress");
        traffic.leave(NOISY);
        assertThat(traffic.enter(NOISY, 0)).isNull();
        traffic.leave(NOISY);
        assertThat(traffic.enter(NOISY, 0).detail()).contains("more than 3 requests a second");
        assertThat(traffic.enter(NOISY, SECOND)).isNull();
        assertThat(traffic.enter(QUIET, SECOND)).isNull();
    }

    @Test
    void callersWithoutATokenTakeNothingFromThoseWithOne() {
        var traffic = new Traffic(1000, 10, 10);

        assertThat(IntStream.range(0, 1000).filter(i -> traffic.enter(Holder.at("host" + i), 0) == null))
                .hasSize(20);
        assertThat(IntStream.range(0, 1000).filter(i -> traffic.enter(QUIET, 0) == null))
                .hasSize(10);
    }

    @Test
    void aHolderThatPinsTooMuchLosesItsOwnOldestLaggards() {
        var dropped = new ArrayList<String>();
        var burdens = new Burdens<String>(100, "caught up"::equals, dropped::add);
        burdens.add(QUIET, "quiet", 20);
        for (String connection : List.of("caught up", "a", "b", "c")) burdens.add(NOISY, connection, 40);
        assertThat(dropped).containsExactly("a");

        burdens.add(NOISY, "one large reply", 500);
        assertThat(dropped).containsExactly("a", "b", "c");
        burdens.add(NOISY, "one large reply", 1);
        assertThat(dropped).endsWith("one large reply");
    }
}
