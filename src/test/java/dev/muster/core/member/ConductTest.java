package dev.muster.core.member;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Member;
import dev.muster.model.Roll;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three members against a database and a network that are played by hand, on a virtual clock. */
class ConductTest {
    private static final Duration LEASE = Duration.ofSeconds(5);
    private static final long STEP = 100;
    private static final List<String> NAMES = List.of("a", "b", "c");

    private final Map<String, Conduct> members = new TreeMap<>();
    private final Map<String, Row> rows = new TreeMap<>();
    private final Map<String, Runnable> answersOnTheirWay = new HashMap<>();
    private final Set<String> frozen = new HashSet<>();
    private final Set<String> withoutDatabase = new HashSet<>();
    private final Set<String> withoutBus = new HashSet<>();
    private String holder;
    private long heldUntil;
    private long now;

    private record Row(Member member, long until) {}

    @BeforeEach
    void start() {
        for (String name : NAMES) {
            var conduct = new Conduct(
                    new Member.Card(name, name, "1", List.of(Member.Part.values()), null, null, List.of(), ""), LEASE);
            conduct.offer(true);
            members.put(name, conduct);
        }
        pass(3000);
        assertThat(leaders()).containsExactly("a");
        assertThat(crewOf("a")).isEqualTo(NAMES);
    }

    @Test
    void aFrozenLeaderIsReplacedAfterItsLeaseAndWakesWithoutAnyRight() {
        String life = outlook("a").self().life();
        Outlook beforeTheFreeze = outlook("a");
        frozen.add("a");
        pass(LEASE.toMillis() + 1000);
        assertThat(leaders()).hasSize(1).doesNotContain("a");
        assertThat(crewOf("b")).containsExactly("b", "c");
        assertThat(beforeTheFreeze.works(now)).isFalse();

        List<String> successor = leaders();
        frozen.clear();
        pass(3000);
        assertThat(leaders()).isEqualTo(successor);
        assertThat(crewOf("b")).isEqualTo(NAMES);
        assertThat(outlook("a").self().life()).isNotEqualTo(life);
    }

    @Test
    void aLeaderThatLeavesIsReplacedWithinTwoBeats() {
        members.get("a").leave();
        pass(2 * LEASE.toMillis() / Conduct.BEATS_A_LEASE + 2 * STEP);
        assertThat(leaders()).containsExactly("b");
        assertThat(crewOf("b")).containsExactly("b", "c");
    }

    @Test
    void whenTheBusIsSplitTheLeaseGoesToTheLargerSideWhoseWorkGoesOn() {
        String life = outlook("c").self().life();
        withoutBus.add("a");
        pass(9000);
        assertThat(leaders()).hasSize(1).doesNotContain("a");
        pass(3000);
        assertThat(crewOf("b")).containsExactly("b", "c");
        assertThat(outlook("a").isCutOff(now)).isTrue();
        assertThat(outlook("c").self().life()).isEqualTo(life);
    }

    @Test
    void membersThatWereLoadingWhenTheBusSplitTakeOverOnceTheyCan() {
        members.get("b").offer(false);
        members.get("c").offer(false);
        withoutBus.add("a");
        pass(20_000);
        assertThat(crewOf("a")).containsExactly("a");
        members.get("b").offer(true);
        pass(8000);
        assertThat(leaders()).containsExactly("b");
        assertThat(crewOf("b")).containsExactly("b", "c");
    }

    @Test
    void aStandbyThatLosesTheBusGivesUpItsShareAndTheLeaderStays() {
        withoutBus.add("c");
        pass(12_000);
        assertThat(leaders()).containsExactly("a");
        assertThat(crewOf("a")).containsExactly("a", "b");
    }

    @Test
    void withoutTheDatabaseNobodyWorksButAgentsStayAndAllAreBackBeforeOneLeads() {
        withoutDatabase.addAll(NAMES);
        pass(60_000);
        assertThat(NAMES)
                .noneMatch(name -> outlook(name).works(now) || outlook(name).isCutOff(now));
        withoutDatabase.remove("c");
        pass(500);
        withoutDatabase.clear();
        while (leaders().isEmpty()) pass(STEP);
        assertThat(crewOf(leaders().get(0))).isEqualTo(NAMES);
    }

    @Test
    void aMemberWithoutTheFleetInMemoryDoesNotTakeTheLease() {
        members.get("b").offer(false);
        members.get("a").offer(false);
        pass(3000);
        assertThat(leaders()).containsExactly("c");
    }

    /** {@link #pass} asserts the rules at every step. */
    @Test
    void throughRandomFaultsTheRulesHoldAndAllComeBack() {
        var random = new Random(9);
        for (int round = 0; round < 100; round++) {
            for (int fault = 0; fault < 8; fault++) {
                Set<String> troubled =
                        List.of(frozen, withoutBus, withoutDatabase).get(random.nextInt(3));
                String name = NAMES.get(random.nextInt(3));
                if (!troubled.remove(name)) troubled.add(name);
                pass(STEP * random.nextInt(80));
            }
            Stream.of(frozen, withoutBus, withoutDatabase).forEach(Set::clear);
            pass(5000);
            assertThat(leaders()).hasSize(1);
            assertThat(crewOf(leaders().get(0))).isEqualTo(NAMES);
        }
    }

    @Test
    void sharesAreEvenAndOnlyThoseOfAMemberThatLeavesMove() {
        var random = new Random(1);
        List<String> uids = Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()).toString())
                .limit(3000)
                .toList();
        assertThat(uids)
                .allMatch(uid -> NAMES.stream()
                                .filter(name -> new Share(name, NAMES).has(uid))
                                .count()
                        == 1);
        for (String name : List.of("a", "b")) {
            assertThat(uids)
                    .filteredOn(new Share(name, NAMES)::has)
                    .hasSizeBetween(900, 1100)
                    .allMatch(new Share(name, List.of("a", "b"))::has);
        }
        assertThat(uids).noneMatch(new Share("c", List.of("a", "b"))::has).allMatch(Share.WHOLE::has);
    }

    private void pass(long millis) {
        for (long end = now + millis; now < end; ) {
            now += STEP;
            NAMES.stream().filter(name -> !frozen.contains(name)).forEach(this::step);
            assertThat(leaders().size()).isLessThanOrEqualTo(1);
            // Whoever the roll has once left out must have dropped what it had by then.
            for (String name : NAMES) {
                Row row = rows.get(name);
                Outlook own = outlook(name);
                if (row != null
                        && own.works(now)
                        && own.self().life().equals(row.member().life())
                        && row.member().working()) assertThat(row.until()).isGreaterThan(now);
            }
        }
    }

    private void step(String name) {
        Conduct conduct = members.get(name);
        Optional.ofNullable(answersOnTheirWay.remove(name)).ifPresent(Runnable::run);
        if (now % (LEASE.toMillis() / Conduct.BEATS_A_LEASE) != 0) return;
        for (String other : NAMES) {
            if (!other.equals(name)
                    && !frozen.contains(other)
                    && !withoutBus.contains(name)
                    && !withoutBus.contains(other)) conduct.heard(other, other, now);
        }
        Beat beat = conduct.beat(now);
        if (withoutDatabase.contains(name)) return;
        long sentAt = now;
        Roll roll = store(beat);
        answersOnTheirWay.put(name, () -> conduct.stored(sentAt, roll, now));
    }

    private Roll store(Beat beat) {
        String name = beat.self().name();
        rows.put(name, new Row(beat.self(), beat.last() ? 0 : now + LEASE.toMillis()));
        if (name.equals(holder) || heldUntil <= now) {
            holder = name;
            heldUntil = beat.wantsLease() ? now + LEASE.toMillis() : 0;
        }
        return new Roll(
                rows.values().stream()
                        .filter(row -> row.until() > now)
                        .map(Row::member)
                        .toList(),
                heldUntil > now ? holder : null,
                0);
    }

    private Outlook outlook(String name) {
        return members.get(name).outlook(now);
    }

    private List<String> leaders() {
        return NAMES.stream().filter(name -> outlook(name).leads(now)).toList();
    }

    private List<String> crewOf(String name) {
        return outlook(name).crew(Member.Part.DISPATCHER).stream()
                .map(Member::name)
                .toList();
    }
}
