package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.model.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Follows a move until the instance is gone and another is ready in its place. */
public final class MoveFollower {
    private final Poll poll;
    private final Document original;
    private final Target instance;
    private final Target workload;
    private Document successor = Document.NULL;

    public MoveFollower(Api api, Consumer<String> progress, Duration timeout, Document original) {
        this.poll = new Poll(api, timeout, progress);
        this.original = original;
        this.instance = Target.of(Kind.INSTANCE, original);
        this.workload = new Target(Kind.WORKLOAD, instance.namespace(), original.text("spec.workload"));
    }

    /** Gives the instance that took its place. */
    public Document follow() {
        poll.until(
                this::look,
                List::of,
                () -> "Muster keeps working on it. To call it off, run `muster move " + instance.arguments()
                        + " --cancel`.");
        return successor;
    }

    private Optional<String> look() {
        Optional<Document> old = poll.find(instance, original.text("metadata.uid"));
        if (old.isPresent() && !old.get().has("status.move"))
            throw new Failure(
                    "The move was cancelled.", "See by whom with `muster get events " + instance.arguments() + "`.");
        if (old.isEmpty() || old.get().text("status.phase").equals("Lost")) {
            Api.pages(
                    Query.instancesOf(workload).request(),
                    poll::read,
                    page -> page.list("items").stream()
                            .filter(other -> other.number("spec.index") == original.number("spec.index")
                                    && other.flag("status.ready"))
                            .forEach(other -> successor = other));
            if (successor.isObject()) return Optional.empty();
        }
        Document owner = poll.read(Request.get(workload.path()));
        if (old.isEmpty()
                && original.number("spec.index") >= owner.number("status.wanted")
                && owner.text("status.phase").equals("Ready")
                && poll.elapsed().toSeconds() >= 1)
            throw new Failure(instance + " has stopped, and " + workload + " no longer wants its replica.", "");
        return Optional.of("Moving: " + Waiter.state(workload, owner));
    }
}
