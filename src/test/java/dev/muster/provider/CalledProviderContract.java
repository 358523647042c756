package dev.muster.provider;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a provider promises whose instances Muster starts, stops and lists. Each test stops what it started. */
public abstract class CalledProviderContract extends ProviderContract {
    private static final String INSTALLATION = "contract";

    private final List<Berth> berths = new ArrayList<>();
    private Authority authority = new Authority(INSTALLATION, 1);

    /** Something that becomes ready, writes at least one line, and runs until it is stopped. */
    protected abstract Run lastingRun();

    @BeforeEach
    final void takeOver() {
        authority = new Authority(INSTALLATION, authority.epoch() + 1);
    }

    @AfterEach
    final void stopEverything() {
        berths.forEach(this::stopAndConfirm);
        berths.clear();
    }

    @Test
    void musterCallsIt() {
        assertThat(provider().selfReporting()).isFalse();
    }

    @Test
    void aStartedInstanceBecomesReadyAndHasLogs() {
        Assignment web = bound();
        assertThat(start(web)).singleElement().satisfies(shown -> {
            assertThat(shown.uid()).isEqualTo(web.berth().uid());
            assertThat(shown.phase()).isIn(InstancePhase.STARTING, InstancePhase.RUNNING);
        });
        awaitReady(web);

        assertThat(list().speaksFor(web.berth())).isTrue();
        assertThat(live(web).get(0).endpoints().stream().map(Endpoint::name))
                .containsExactlyInAnyOrderElementsOf(
                        web.run().ports().stream().map(Run.Port::name).toList());
        eventually(() -> {
            Outcome<String> logs = call(link -> link.logs(web.berth(), 1));
            assertThat(logs.<String>fold(text -> text, problem -> ""))
                    .isNotBlank()
                    .hasLineCount(1);
        });
    }

    @Test
    void aRepeatedStartMakesNoSecondCopyAndNoRestart() {
        Assignment web = bound();
        start(web);
        awaitReady(web);
        List<Sighting> before = live(web);

        assertThat(start(web)).isEqualTo(before);
        assertThat(live(web)).isEqualTo(before);
    }

    @Test
    void aStopIsConfirmedAndALateStartDoesNotUndoIt() {
        Assignment web = bound();
        start(web);
        awaitReady(web);

        stopAndConfirm(web.berth());

        assertThat(start(web)).extracting(Sighting::phase).containsExactly(InstancePhase.STOPPED);
        assertThat(live(web)).isEmpty();
    }

    @Test
    void aStopThatOvertakesItsStartWins() {
        Assignment web = bound();

        assertThat(stop(web.berth())).extracting(Sighting::phase).containsExactly(InstancePhase.STOPPED);

        assertThat(start(web)).extracting(Sighting::phase).containsExactly(InstancePhase.STOPPED);
        assertThat(live(web)).isEmpty();
    }

    @Test
    void anInstanceWithoutANodeRunsOnceAndStaysStopped() {
        Assignment web = assignment(null);
        start(web);
        start(web);
        awaitReady(web);

        stopAndConfirm(web.berth());

        assertThat(start(web)).extracting(Sighting::phase).containsExactly(InstancePhase.STOPPED);
        assertThat(live(web)).isEmpty();
    }

    @Test
    void anOlderEpochIsRefusedAndChangesNothing() {
        Assignment kept = bound();
        Assignment late = bound();
        start(kept);
        var deposed = new Authority(INSTALLATION, authority.epoch() - 1);

        assertThatThrownBy(() -> call(link -> link.start(deposed, List.of(late))))
                .hasMessageContaining("epoch");
        assertThatThrownBy(() -> call(link -> link.stop(deposed, List.of(kept.berth()))))
                .hasMessageContaining("epoch");

        awaitReady(kept);
        assertThat(live(late)).isEmpty();
    }

    @Test
    void anotherInstallationDoesNotSeeOurInstances() {
        Assignment web = bound();
        start(web);

        assertThat(call(link -> link.list(new Authority("another", 1))).sightings())
                .isEmpty();
        assertThat(live(web)).hasSize(1);
    }

    protected final Authority authority() {
        return authority;
    }

    /** On the first node that is ready. */
    protected final Assignment bound() {
        return assignment(room().nodes().stream()
                .filter(Room.Node::ready)
                .map(Room.Node::name)
                .findFirst()
                .orElse(null));
    }

    private Assignment assignment(@Nullable String node) {
        Berth berth = Samples.berth(UUID.randomUUID().toString(), node);
        berths.add(berth);
        return new Assignment(berth, "web", 0, lastingRun(), Resources.of(100, 16 * Bytes.MIB));
    }

    protected final List<Sighting> start(Assignment assignment) {
        return call(link -> link.start(authority, List.of(assignment)));
    }

    private List<Sighting> stop(Berth berth) {
        return call(link -> link.stop(authority, List.of(berth)));
    }

    protected final Listing list() {
        return call(link -> link.list(authority));
    }

    protected final List<Sighting> live(Assignment assignment) {
        return list().sightings().stream()
                .filter(shown -> shown.uid().equals(assignment.berth().uid())
                        && !shown.phase().isFinal())
                .toList();
    }

    protected final void awaitReady(Assignment assignment) {
        eventually(() -> assertThat(live(assignment))
                .singleElement()
                .matches(shown -> shown.phase() == InstancePhase.RUNNING && shown.ready()));
    }

    protected final void stopAndConfirm(Berth berth) {
        eventually(() -> assertThat(stop(berth)).extracting(Sighting::phase).containsExactly(InstancePhase.STOPPED));
    }
}
