package dev.muster.provider.vsphere;

import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;

/** Calls that vCenter carries out in the background. Only the task's own fault, or a refusal to begin it, is ever a known outcome. */
final class Tasks {
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final Vertx vertx;
    private final VimSession session;
    private final Inventory inventory;
    private final Duration patience;

    Tasks(Vertx vertx, Settings settings, VimSession session, Inventory inventory) {
        this.vertx = vertx;
        this.session = session;
        this.inventory = inventory;
        patience = settings.clouds().timeout();
    }

    /** Waits for as long as one request may take. */
    Future<Void> run(String method, Moref target, Markup... arguments) {
        return begin(method, target, arguments).compose(task -> await(task, false));
    }

    Future<Moref> begin(String method, Moref target, Markup... arguments) {
        return session.within(login -> login.call(method, target, arguments))
                .map(begun -> Moref.of(VimSession.required(begun, "returnval")));
    }

    /** If it is {@code lengthy}, the wait goes on for as long as vCenter says that it is at work. */
    Future<Void> await(Moref task, boolean lengthy) {
        Promise<Void> outcome = Promise.promise();
        look(task, lengthy, System.nanoTime(), FIRST_PAUSE_MILLIS, outcome);
        return outcome.future();
    }

    private void look(Moref task, boolean lengthy, long since, long pauseMillis, Promise<Void> outcome) {
        inventory.read(task, "info.state", "info.error").onComplete(read -> {
            Optional<Entity> info = read.succeeded() ? read.result() : Optional.empty();
            String state = info.map(found -> found.text("info.state")).orElse("");
            Optional<Xml> error = info.flatMap(found -> found.value("info.error"));
            long heard = lengthy && (state.equals("queued") || state.equals("running")) ? System.nanoTime() : since;
            if (state.equals("success")) outcome.complete();
            else if (state.equals("error") && error.isPresent()) outcome.fail(VimFault.reported(error.get()));
            else if (read.succeeded() && info.isEmpty())
                outcome.fail("vCenter no longer knows its %s.".formatted(task.id()));
            else if (System.nanoTime() - heard > patience.toNanos())
                outcome.fail("vCenter has shown no end of its %s within %s. %s"
                        .formatted(
                                task.id(),
                                Spelling.of(patience),
                                read.failed() ? read.cause().getMessage() : "See its Recent Tasks."));
            else
                vertx.setTimer(
                        pauseMillis,
                        due -> look(task, lengthy, heard, Math.min(LONGEST_PAUSE_MILLIS, 2 * pauseMillis), outcome));
        });
    }
}
