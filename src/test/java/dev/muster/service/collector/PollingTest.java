package dev.muster.service.collector;

import static dev.muster.testing.Profiles.profile;
import static dev.muster.testing.Profiles.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.cluster.HealthTracker;
import dev.muster.format.SettingsReader;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.model.Settings;
import dev.muster.provider.Providers;
import dev.muster.testing.ScriptedProvider;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cache and the poller on a virtual clock, with the default interval of 5s, timeout of 3s and three misses. */
class PollingTest implements Findings {
    private static final Settings SETTINGS = SettingsReader.with();

    private long realMillis;
    private final List<String> found = new ArrayList<>();
    private final Map<String, String> reasons = new HashMap<>();
    private final ScriptedProvider clusters = new ScriptedProvider("scripted", false);
    private final ScriptedProvider reporting = new ScriptedProvider("reporting", true);
    private final RunningClock clock = new RunningClock(() -> realMillis, SETTINGS.collector());
    private final Poller poller = new Poller(SETTINGS.collector(), clock, new SplittableRandom(7), this);
    private final ProfileCache cache = new ProfileCache(
            "first",
            new Providers(List.of(clusters, reporting)),
            (provider, profile) -> provider.link(null, SETTINGS, profile),
            poller,
            this);

    @Test
    void theFirstPollIsAtOnceAndLaterOnesReportOnlyChanges() {
        cache.take(profile("a", 1));
        assertThat(news()).containsExactly("a room", "a READY");
        pass(60_000);
        assertThat(clusters.polls("a")).isBetween(12, 14);
        assertThat(news()).isEmpty();

        clusters.answer("a", new Probe.Healthy(ScriptedProvider.room(4)));
        pass(6000);
        assertThat(news()).containsExactly("a room");
        clusters.answer("a", new Probe.Down("disk full"));
        pass(12_000);
        assertThat(news()).containsExactly("a DOWN");
    }

    @Test
    void clustersRegisteredTogetherAreNotPolledTogether() {
        var times = new HashSet<Long>();
        for (int i = 0; i < 200; i++) {
            cache.take(profile("c" + i, 1));
            clusters.script("c" + i, () -> {
                times.add(realMillis);
                return Future.succeededFuture(new Probe.Healthy(ScriptedProvider.ROOM));
            });
        }
        pass(6000);
        assertThat(times).hasSizeGreaterThan(15).allMatch(time -> time >= 4500 && time <= 5550);
    }

    @Test
    void fourHungClustersOfTenDelayNoneOfTheOtherSix() {
        for (int i = 0; i < 10; i++) {
            if (i < 4) clusters.hang("c" + i);
            cache.take(profile("c" + i, 1));
        }
        assertThat(news()).hasSize(12).noneMatch(it -> it.matches("c[0-3] .*"));
        pass(2900);
        assertThat(clusters.polls("c0")).isOne();

        clusters.answer("c9", new Probe.Down("disk full"));
        pass(2700);
        assertThat(news()).containsExactly("c9 DOWN");
        pass(54_400);
        assertThat(news())
                .containsExactlyInAnyOrder("c0 UNREACHABLE", "c1 UNREACHABLE", "c2 UNREACHABLE", "c3 UNREACHABLE");
        assertThat(reasons).containsEntry("c0", "It did not answer within 3s.");
        for (int i = 4; i < 10; i++) assertThat(clusters.polls("c" + i)).isBetween(12, 14);
    }

    @Test
    void anAnswerAfterItsTimeoutIsIgnored() {
        Promise<Probe> late = Promise.promise();
        clusters.script("a", late::future);
        cache.take(profile("a", 1));
        pass(3100);
        late.complete(new Probe.Down("long ago"));
        assertThat(news()).isEmpty();
    }

    @Test
    void aHostThatJoinsSoonAfterRegistrationIsReadyWellWithinAnInterval() {
        clusters.refuse("a");
        cache.take(profile("a", 1));
        pass(2000);
        clusters.answer("a", new Probe.Healthy(ScriptedProvider.ROOM));
        pass(300);
        assertThat(news()).containsExactly("a room", "a READY");
    }

    @Test
    void extraPollsAreNoMissesAndDieAway() {
        clusters.refuse("a");
        cache.take(profile("a", 1));
        pass(8900);
        assertThat(clusters.polls("a")).isGreaterThan(20);
        assertThat(news()).isEmpty();
        pass(2300);
        assertThat(news()).containsExactly("a UNREACHABLE");
        assertThat(reasons).containsEntry("a", "Connection refused.");

        pass(120_000);
        int before = clusters.polls("a");
        pass(60_000);
        assertThat(clusters.polls("a") - before).isBetween(11, 13);
    }

    @Test
    void manyClustersThatNeverAnsweredGetFewExtraPolls() {
        for (int i = 0; i < 5000; i++) {
            clusters.refuse("c" + i);
            cache.take(profile("c" + i, 1));
        }
        pass(4000);
        assertThat(IntStream.range(0, 5000)
                        .map(i -> clusters.polls("c" + i) - 1)
                        .sum())
                .isLessThan(2500);
    }

    @Test
    void aPauseOfOurOwnProcessIsNoMiss() {
        cache.take(profile("a", 1));
        news();
        for (int round = 0; round < 5; round++) {
            Promise<Probe> poll = Promise.promise();
            clusters.script("a", poll::future);
            int before = clusters.polls("a");
            while (clusters.polls("a") == before) pass(50);
            realMillis += 600_000;
            // The provider's own time limit runs out on waking, before the poller's next tick or after it.
            if (round % 2 == 0) poller.tick();
            poll.fail("Timed out.");
        }
        assertThat(news()).isEmpty();
    }

    @Test
    void aPollKeepsItsTimeToAnswerAcrossAPause() {
        Promise<Probe> poll = Promise.promise();
        clusters.script("a", poll::future);
        cache.take(profile("a", 1));
        realMillis += 600_000;
        pass(1000);
        poll.complete(new Probe.Healthy(ScriptedProvider.ROOM));
        assertThat(news()).containsExactly("a room", "a READY");
    }

    @Test
    void aChangedProfileIsPolledAtOnceEvenWhileAPollHangs() {
        clusters.hang("a");
        cache.take(profile("a", 1));
        clusters.answer("a", new Probe.Down("disk full"));
        cache.take(profile("a", 2));
        assertThat(news()).containsExactly("a DOWN");
        assertThat(clusters.forgotten()).isEmpty();
    }

    @Test
    void theSameProfileOrARecheckHasTheNextPollReportedAfresh() {
        cache.take(profile("a", 1));
        news();
        cache.take(profile("a", 1));
        assertThat(news()).isEmpty();
        pass(5600);
        assertThat(news()).containsExactly("a room", "a READY");

        cache.recheck(new Ref("default", "a", "another-life"));
        pass(5600);
        assertThat(news()).isEmpty();
        cache.recheck(ref("a"));
        pass(5600);
        assertThat(news()).containsExactly("a room", "a READY");
    }

    @Test
    void aLateProfileOverwritesNeitherANewerOneNorARemoval() {
        cache.take(profile("a", 5));
        assertThat(cache.take(profile("a", 4)).message()).contains("revision 5");
        cache.take(profile("a", 1).removedAt(3));
        cache.take(profile("a", 0).removedAt(0));
        assertThat(clusters.linked("a").revision()).isEqualTo(5);
        assertThat(clusters.forgotten()).isEmpty();

        cache.take(profile("a", 5).removedAt(7));
        cache.take(profile("a", 6));
        pass(20_000);
        assertThat(clusters.forgotten()).containsExactly(ref("a"));
        assertThat(clusters.polls("a")).isOne();

        cache.take(profile("a", 8));
        assertThat(clusters.polls("a")).isEqualTo(2);
    }

    @Test
    void aNewClusterUnderAnOldNameStartsAfresh() {
        Profile old = profile("a", 1);
        cache.take(old);
        news();
        cache.take(new Profile(new Ref("default", "a", "second"), 2, old.provider(), old.spec(), false));
        assertThat(clusters.forgotten()).containsExactly(ref("a"));
        assertThat(news()).containsExactly("a withdrawn", "a room", "a READY");
    }

    @Test
    void profilesWithoutRevisionsCountInTheOrderOfArrival() {
        cache.take(profile("a", 0));
        cache.take(profile("a", 0).removedAt(0));
        cache.take(profile("a", 0));
        assertThat(news()).containsExactly("a room", "a READY", "a withdrawn", "a room", "a READY");
    }

    @Test
    void onlyTheLatestRemovalsAreRemembered() {
        for (int i = 0; i <= ProfileCache.MOST_TOMBSTONES; i++)
            cache.take(profile("c" + i, 1).removedAt(2));
        cache.take(profile("c1", 1));
        cache.take(profile("c0", 1));
        assertThat(news()).containsExactly("c0 room", "c0 READY");
    }

    @Test
    void aClusterThatReportsOnItselfIsNeverPolled() {
        assertThat(cache.take(profile("a", 1, "reporting")).accepted()).isTrue();
        pass(20_000);
        assertThat(reporting.linked("a")).isNull();
        assertThat(news()).isEmpty();
    }

    @Test
    void anUnknownOrBrokenProviderMakesAClusterUnwatchable() {
        cache.take(profile("a", 1, "mainframe"));
        clusters.script("b", () -> {
            throw new IllegalStateException("a bug");
        });
        cache.take(profile("b", 1));
        pass(30_000);
        assertThat(news()).containsExactly("a UNWATCHABLE", "b UNWATCHABLE");
        assertThat(reasons.get("a")).isEqualTo("The collector has no provider mainframe. It has: reporting, scripted.");
    }

    @Test
    void aHundredThousandClustersAreAllPolledEachInterval() {
        for (int i = 0; i < 100_000; i++) cache.take(profile("c" + i, 1));
        news();
        pass(6000);
        assertThat(IntStream.range(0, 100_000)
                        .filter(i -> clusters.polls("c" + i) != 2)
                        .count())
                .isZero();
        assertThat(news()).isEmpty();
    }

    private void pass(long millis) {
        for (long end = realMillis + millis; realMillis < end; ) {
            realMillis += clock.tickMillis();
            poller.tick();
        }
    }

    private List<String> news() {
        List<String> news = List.copyOf(found);
        found.clear();
        return news;
    }

    @Override
    public void room(Ref cluster, Room room) {
        found.add(cluster.name() + " room");
    }

    @Override
    public void health(Ref cluster, HealthTracker.Change change) {
        found.add(cluster.name() + " " + change.state());
        reasons.put(cluster.name(), change.reason());
    }

    @Override
    public void withdraw(Ref cluster) {
        found.add(cluster.name() + " withdrawn");
    }
}
