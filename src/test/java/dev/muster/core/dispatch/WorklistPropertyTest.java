package dev.muster.core.dispatch;

import static dev.muster.provider.Samples.running;
import static dev.muster.provider.Samples.shown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Order;
import dev.muster.model.Berth;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Sighting;
import dev.muster.provider.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random orders against a cluster that loses calls and answers, reboots, and falls silent. */
class WorklistPropertyTest {
    private static final int BATCH = 3;
    private static final Profile EAST = Samples.profile("east", 1, "fake", Resources.NONE, null);

    @Test
    void noCallGoesAgainstAnOrderAndEveryOrderComesTrueOnceTheFaultsEnd() {
        for (long seed = 0; seed < 300; seed++) {
            try {
                new Story(seed).play();
            } catch (AssertionError broken) {
                throw new AssertionError("With seed " + seed + ": " + broken.getMessage(), broken);
            }
        }
    }

    private static final class Story {
        private final Worklist worklist = new Worklist(new Pace(Duration.ofMillis(100), Duration.ofSeconds(5), BATCH));
        private final SplittableRandom random;
        private final Set<String> wanted = new TreeSet<>();
        private final Set<String> unwanted = new TreeSet<>();
        private final Map<String, Sighting> reported = new HashMap<>();
        private final Map<String, Sighting> there = new TreeMap<>();
        private final Set<String> tombstones = new HashSet<>();
        private Instant now = Instant.EPOCH;
        private boolean answering;
        private boolean faulty = true;
        private int made;

        Story(long seed) {
            random = new SplittableRandom(seed);
            there.put("stranger", running("stranger"));
        }

        void play() {
            track(true);
            for (int step = 0; step < 80; step++) {
                disturb();
                now = now.plusMillis(random.nextInt(400));
                worklist.next(now).ifPresent(this::make);
            }
            faulty = false;
            track(true);
            Instant end = now.plusSeconds(60);
            for (int calls = 0; worklist.dueAt().isPresent() && now.isBefore(end); calls++) {
                assertThat(calls).as("calls in a minute").isLessThan(150);
                now = Collections.max(List.of(now, worklist.dueAt().orElseThrow()));
                make(worklist.next(now).orElseThrow());
            }
            wanted.forEach(uid -> assertThat(reported).containsEntry(uid, running(uid)));
            wanted.forEach(uid -> assertThat(there).containsKey(uid));
            unwanted.forEach(uid -> assertThat(reported).containsEntry(uid, shown(uid, InstancePhase.STOPPED)));
            assertThat(worklist.size()).isEqualTo(wanted.size());
        }

        private void disturb() {
            if (!faulty) return;
            int dice = random.nextInt(20);
            if (dice < 5) {
                String uid = "i" + made++;
                wanted.add(uid);
                worklist.take(new Order.Start("east-uid", Samples.assignment(uid, nodeOf(uid))), now);
            } else if (dice < 8 && !wanted.isEmpty()) {
                String uid = List.copyOf(wanted).get(random.nextInt(wanted.size()));
                wanted.remove(uid);
                if (dice < 7) unwanted.add(uid);
                worklist.take(
                        dice < 7
                                ? new Order.Stop("east-uid", Samples.berth(uid, nodeOf(uid)))
                                : new Order.Leave("east-uid", uid),
                        now);
            } else if (dice == 8) {
                track(!answering || random.nextBoolean());
            } else if (dice == 9) {
                there.keySet().removeIf(uid -> nodeOf(uid).equals("even"));
            }
        }

        private void track(boolean answers) {
            answering = answers;
            worklist.take(new Order.Track(EAST, answers), now);
        }

        private void make(Call call) {
            assertThat(answering).isTrue();
            Set<String> reached = fault() ? Set.of("odd") : Set.of("odd", "even");
            boolean lost = fault();
            List<Sighting> answer = carryOut(call, lost ? Set.of() : reached);
            disturb();
            assertThat(worklist.dueAt()).isEmpty();
            now = now.plusMillis(random.nextInt(20));
            if (lost || fault()) {
                worklist.failed(now);
                return;
            }
            List<Sighting> news = call instanceof Call.Look
                    ? worklist.listed(new Listing(answer, reached.size() == 2, reached), now)
                    : worklist.answered(answer, now);
            news.forEach(this::report);
        }

        private List<Sighting> carryOut(Call call, Set<String> reached) {
            if (call instanceof Call.Start start) {
                List<String> uids = start.assignments().stream()
                        .map(each -> each.berth().uid())
                        .toList();
                assertThat(uids)
                        .hasSizeBetween(1, BATCH)
                        .doesNotHaveDuplicates()
                        .isSubsetOf(wanted);
                return on(reached, uids)
                        .map(uid -> there.computeIfAbsent(uid, key -> shown(key, InstancePhase.STARTING)))
                        .toList();
            }
            if (call instanceof Call.Stop stop) {
                List<String> uids = stop.berths().stream().map(Berth::uid).toList();
                assertThat(uids)
                        .hasSizeBetween(1, BATCH)
                        .doesNotHaveDuplicates()
                        .isSubsetOf(unwanted);
                return on(reached, uids).map(this::stop).toList();
            }
            there.values().removeIf(each -> each.phase() == InstancePhase.STOPPING && !fault());
            there.replaceAll((uid, each) -> each.phase() == InstancePhase.STARTING && !fault() ? running(uid) : each);
            return on(reached, there.keySet()).map(there::get).toList();
        }

        private Sighting stop(String uid) {
            tombstones.add(uid);
            there.replace(uid, shown(uid, InstancePhase.STOPPING));
            return there.getOrDefault(uid, shown(uid, InstancePhase.STOPPED));
        }

        private void report(Sighting news) {
            assertThat(wanted.contains(news.uid()) || unwanted.contains(news.uid()))
                    .as("has an order")
                    .isTrue();
            if (news.phase().isFinal()) {
                assertThat(there).doesNotContainKey(news.uid());
                assertThat(tombstones).contains(news.uid());
            }
            Sighting before = reported.put(news.uid(), news);
            if (before != null)
                assertThat(before.phase().isFinal())
                        .as("reported after its end")
                        .isFalse();
        }

        private boolean fault() {
            return faulty && random.nextInt(4) == 0;
        }

        private static Stream<String> on(Set<String> nodes, Collection<String> uids) {
            return uids.stream().filter(uid -> nodes.contains(nodeOf(uid)));
        }

        private static String nodeOf(String uid) {
            return uid.hashCode() % 2 == 0 ? "even" : "odd";
        }
    }
}
