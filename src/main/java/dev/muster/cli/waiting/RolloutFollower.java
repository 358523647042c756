package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.RolloutView;
import dev.muster.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a workload until every replica is at its current version. A stall or a rollback is a {@link Failure}. */
public final class RolloutFollower {
    private final Api api;
    private final Terminal terminal;
    private final Target workload;
    private Document latest;

    public RolloutFollower(Api api, Terminal terminal, Target workload) {
        this.api = api;
        this.terminal = terminal;
        this.workload = workload;
        this.latest = api.read(Request.get(workload.path()));
    }

    /** The workload as it was last seen. */
    public Document latest() {
        return latest;
    }

    /** Fails for a rollout that had gone wrong before it was followed. An undo that a user asked for is a rollout like any. */
    public void requireSound() {
        Optional<Document> rollback = Rollbacks.latest(api, workload).filter(Rollbacks::isAutomatic);
        if (rollback.isPresent()) throw Rollbacks.failure(workload, rollback.get());
        requireGoing();
    }

    public void follow(@Nullable Duration timeout) {
        var poll = new Poll(api, timeout, terminal::progress);
        poll.until(() -> look(poll), List::of, this::remedy);
    }

    private String remedy() {
        return latest.flag("status.rollout.paused")
                ? "Go on with `muster rollout resume " + workload.arguments() + "`."
                : "Muster keeps working on it. Follow it again with `muster rollout status " + workload.arguments()
                        + "`.";
    }

    private Optional<String> look(Poll poll) {
        Document seen = poll.find(workload, latest.text("metadata.uid")).orElseThrow(this::deleted);
        if (seen.number("metadata.generation") != latest.number("metadata.generation")) {
            Optional<Document> rollback = Rollbacks.latest(api, workload);
            if (rollback.isPresent()) throw Rollbacks.failure(workload, rollback.get());
            if (seen.number("status.version") != latest.number("status.version"))
                terminal.note("The workload has changed again: following version " + seen.text("status.version") + ".");
        }
        latest = seen;
        requireGoing();
        return RolloutView.isOver(seen) ? Optional.empty() : Optional.of(RolloutView.progress(seen, Instant.now()));
    }

    private void requireGoing() {
        if (latest.flag("status.deleting")) throw deleted();
        if (Goal.isMissed(Goal.READY, Kind.WORKLOAD, latest)) throw Waiter.ended(workload, latest);
        if (latest.flag("status.rollout.stalled")) {
            throw new Failure(
                    "The rollout of %s to version %s has stalled.".formatted(workload, latest.text("status.version")),
                    List.of(Waiter.state(workload, latest)),
                    "See why with `muster describe " + workload.arguments() + "`.");
        }
    }

    private Failure deleted() {
        return new Failure(workload + " was deleted.", "");
    }
}
