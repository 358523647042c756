package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Pause;
import dev.muster.cli.client.Request;
import dev.muster.model.EventType;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells what the server does during a long apply. It counts from the event feed, so others' changes count too. */
public final class ApplyProgress {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final int PAGE = 5000;

    private final Api api;
    private final Consumer<String> progress;
    private final Map<String, Long> counts = new LinkedHashMap<>();
    private long position;

    public ApplyProgress(Api api, Consumer<String> progress) {
        this.api = api;
        this.progress = progress;
        this.position = api.revision();
    }

    public Document during(Supplier<Document> apply) {
        var answer = new FutureTask<>(apply::get);
        var sender = new Thread(answer, "apply");
        sender.setDaemon(true);
        sender.start();
        try {
            for (Duration pause = INTERVAL; ; pause = report() ? Duration.ZERO : INTERVAL) {
                Optional<Document> result = poll(answer, pause);
                if (result.isPresent()) return result.get();
            }
        } finally {
            answer.cancel(true);
        }
    }

    private static Optional<Document> poll(FutureTask<Document> answer, Duration patience) {
        try {
            return Optional.of(answer.get(patience.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException notYet) {
            return Optional.empty();
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        } catch (InterruptedException stop) {
            throw Pause.interrupted();
        }
    }

    /** Gives whether more events are waiting to be read. */
    private boolean report() {
        Document page;
        try {
            page = api.readOnce(Request.get("/events")
                    .with("after", position)
                    .with("limit", PAGE)
                    .within(PATIENCE));
        } catch (Failure noNews) {
            // The apply may be well all the same, and its own answer will tell.
            return false;
        }
        position = page.number("through");
        page.list("items").forEach(event -> counts.merge(event.text("type"), 1L, Long::sum));
        progress.accept(line(counts));
        return page.list("items").size() == PAGE;
    }

    static String line(Map<String, Long> countsByType) {
        var parts = new ArrayList<String>();
        for (Step step : Step.values()) {
            long count = countsByType.getOrDefault(Spelling.of(step.type), 0L);
            if (count > 0) parts.add(Spelling.count(count, step.noun) + " " + step.verb);
        }
        return parts.isEmpty() ? "Applying..." : "Applying: " + String.join(", ", parts);
    }

    private enum Step {
        REGISTERED(EventType.CLUSTER_REGISTERED, "cluster", "registered"),
        CLUSTERS_CHANGED(EventType.CLUSTER_CHANGED, "cluster", "changed"),
        ATTACHED(EventType.CLUSTER_ATTACHED, "cluster", "ready"),
        APPLICATIONS(EventType.APPLICATION_CREATED, "application", "created"),
        CREATED(EventType.WORKLOAD_CREATED, "workload", "created"),
        WORKLOADS_CHANGED(EventType.WORKLOAD_CHANGED, "workload", "changed"),
        PLACED(EventType.INSTANCE_SCHEDULED, "instance", "placed");

        private final EventType type;
        private final String noun;
        private final String verb;

        Step(EventType type, String noun, String verb) {
            this.type = type;
            this.noun = noun;
            this.verb = verb;
        }
    }
}
