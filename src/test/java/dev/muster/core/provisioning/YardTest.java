package dev.muster.core.provisioning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class YardTest {
    private static final Duration SETTLE = Duration.ofSeconds(60);
    private static final MachineMark MARK = new MachineMark("here", "cluster", "vm", Resources.NONE);

    private final Yard yard = new Yard(SETTLE);
    private Instant now = Instant.EPOCH;

    @Test
    void anInstanceWhoseMachineFailsAfterAWhileIsLostWithTheCloudsWordsOnceNothingIsLeft() {
        yard.want("vm", "vm", null, false);
        assertThat(round(Task.Result.DONE)).containsExactly(new Task.Create("vm", 0));
        assertThat(round(Task.Result.DONE, machine("a", Machine.State.BUILDING)))
                .isEmpty();
        Machine failed = machine("a", Machine.State.FAILED);
        assertThat(round(Task.Result.DONE, failed)).containsExactly(new Task.Delete(failed));
        assertThat(round(Task.Result.DONE, machine("a", Machine.State.DELETING)))
                .isEmpty();
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.LEAVING);
        assertThat(round(Task.Result.DONE)).isEmpty();
        assertThat(yard.standing("vm")).isEqualTo(new Standing(Standing.State.LOST, null, null, "No host."));
    }

    @Test
    void aNodeWhoseMachinesFailAfterAWhileBacksOff() {
        yard.want("vm", null, null, true);
        int creations = 0;
        while (now.isBefore(Instant.EPOCH.plusSeconds(1200))) {
            if (round(Task.Result.DONE).isEmpty()) continue;
            round(Task.Result.DONE, machine("m" + ++creations, Machine.State.BUILDING));
            round(Task.Result.DONE, machine("m" + creations, Machine.State.FAILED));
        }
        assertThat(creations).isBetween(8, 12);
    }

    @Test
    void aRefusedCreationEndsAnInstanceAndAThrottledOneIsRepeatedAsTheSameAttempt() {
        yard.want("vm", null, null, false);
        assertThat(round(Task.Result.POSTPONED)).containsExactly(new Task.Create("vm", 0));
        assertThat(round(Task.Result.REFUSED)).containsExactly(new Task.Create("vm", 0));
        assertThat(round(Task.Result.DONE)).isEmpty();
        assertThat(yard.standing("vm")).isEqualTo(new Standing(Standing.State.LOST, null, null, "Refused."));
    }

    @Test
    void aMachineFromAnEarlierLifeIsNotDeletedBecauseItsStartIsRefused() {
        yard.inherit("vm", now);
        yard.want("vm", null, null, false);
        Machine off = machine("a", Machine.State.OFF);
        assertThat(round(Task.Result.REFUSED, off)).containsExactly(new Task.Start(off));
        assertThat(round(Task.Result.REFUSED, off)).containsExactly(new Task.Start(off));
        assertThat(yard.standing("vm").trouble()).isEqualTo("Refused.");
    }

    @Test
    void aStopIsConfirmedOnlyWhenNoMachineCanStillAppearAndALateStartDoesNotUndoIt() {
        yard.want("vm", null, null, false);
        round(Task.Result.UNKNOWN);
        yard.drop("vm");
        round(Task.Result.DONE);
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.LEAVING);
        now = now.plus(SETTLE);
        round(Task.Result.DONE);
        yard.want("vm", null, null, false);
        assertThat(round(Task.Result.DONE)).isEmpty();
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.GONE);
    }

    @Test
    void aMachineThatOneListingLacksIsNeitherLostNorMadeAgain() {
        yard.want("vm", null, null, false);
        round(Task.Result.DONE, machine("a", Machine.State.RUNNING));
        assertThat(round(Task.Result.DONE)).isEmpty();
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.UNKNOWN);
        now = now.plus(SETTLE);
        assertThat(round(Task.Result.DONE)).isEmpty();
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.LOST);
    }

    @Test
    void aListingThatBeganBeforeACallEndedDecidesNothing() {
        yard.want("vm", null, null, true);
        Task create = yard.listed(yard.beginListing(), Holdings.NONE, now).get(0);
        long early = yard.beginListing();
        yard.ended(create, Task.Result.POSTPONED, "Throttled.", now);
        assertThat(yard.listed(early, Holdings.NONE, now.plus(SETTLE))).isEmpty();
        assertThat(yard.awaitsListing()).isTrue();
    }

    @Test
    void theFirstListingAfterALongOutageProvesNoLoss() {
        yard.want("vm", "vm", null, true);
        var whole = new Holdings(List.of(machine("a", Machine.State.RUNNING)), List.of(address("a")));
        round(Task.Result.DONE, whole);
        round(Task.Result.DONE, whole);
        now = now.plus(SETTLE.multipliedBy(5));
        assertThat(round(Task.Result.DONE)).isEmpty();
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.UNKNOWN);
        round(Task.Result.DONE, whole);
        now = now.plus(SETTLE.multipliedBy(5));
        assertThat(round(Task.Result.DONE, machine("a", Machine.State.RUNNING)))
                .as("no second address")
                .isEmpty();
    }

    @Test
    void afterARestartTheWaitBeginsWhenTheCloudFirstAnswers() {
        yard.inherit("vm", now);
        yard.want("vm", null, "a", true);
        now = now.plus(SETTLE.multipliedBy(5));
        round(Task.Result.DONE);
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.UNKNOWN);
        now = now.plus(SETTLE);
        round(Task.Result.DONE);
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.LOST);
    }

    @Test
    void whatAppearsAfterItsStopWasConfirmedIsStillRemoved() {
        yard.drop("vm");
        round(Task.Result.DONE);
        assertThat(yard.standing("vm").state()).isEqualTo(Standing.State.GONE);
        Machine machine = machine("a", Machine.State.RUNNING);
        var late = new Holdings(List.of(machine), List.of(address(null)));
        round(Task.Result.DONE, late);
        assertThat(round(Task.Result.DONE, late))
                .containsExactly(new Task.Delete(machine), new Task.Release(address(null)));
        round(Task.Result.DONE);
        assertThat(yard.isEmpty()).isTrue();
    }

    @Test
    void aRefusedDetachmentIsNamedAndBacksOff() {
        yard.want("vm", null, null, true);
        yard.wantAddress("vm");
        var holdings = new Holdings(List.of(machine("a", Machine.State.RUNNING)), List.of(address("a")));
        int calls = 0;
        for (int i = 0; i < 100; i++)
            calls += round(Task.Result.REFUSED, holdings).size();
        assertThat(calls).isBetween(5, 10);
        assertThat(yard.trouble()).contains("Refused.");
    }

    @Test
    void throttlingPausesTheCallsForOtherMachinesToo() {
        for (int i = 0; i < 100; i++) yard.want("vm-" + i, null, null, true);
        assertThat(round(Task.Result.POSTPONED)).hasSize(8);
        assertThat(yard.listed(yard.beginListing(), Holdings.NONE, now)).isEmpty();
        assertThat(round(Task.Result.DONE)).hasSize(8);
    }

    private static PublicAddress address(String machine) {
        return new PublicAddress("ip", "127.20.0.1", MARK, machine);
    }

    @Test
    void anAddressIsReleasedOnlyWhenItsMachineIsGone() {
        var address = new PublicAddress("ip", "127.20.0.1", MARK, "a");
        Machine running = machine("a", Machine.State.RUNNING);
        yard.want("vm", "vm", null, false);
        yard.drop("vm");
        assertThat(yard.listed(yard.beginListing(), new Holdings(List.of(running), List.of(address)), now))
                .containsExactly(new Task.Delete(running));
        yard.ended(new Task.Delete(running), Task.Result.DONE, "", now);
        assertThat(yard.listed(
                        yard.beginListing(),
                        new Holdings(List.of(machine("a", Machine.State.DELETING)), List.of(address)),
                        now))
                .isEmpty();
        assertThat(yard.listed(yard.beginListing(), new Holdings(List.of(), List.of(address)), now))
                .containsExactly(new Task.Release(address));
    }

    private List<Task> round(Task.Result result, Machine... listed) {
        return round(result, new Holdings(List.of(listed), List.of()));
    }

    private List<Task> round(Task.Result result, Holdings holdings) {
        now = now.plusSeconds(5);
        List<Task> tasks = yard.listed(yard.beginListing(), holdings, now);
        tasks.forEach(task -> yard.ended(task, result, "Refused.", now));
        return tasks;
    }

    private static Machine machine(String id, Machine.State state) {
        return new Machine(id, id, MARK, state, null, state == Machine.State.FAILED ? "No host." : "");
    }
}
