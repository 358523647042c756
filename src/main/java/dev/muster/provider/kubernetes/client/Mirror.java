package dev.muster.provider.kubernetes.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one collection, made by a list and kept by a watch.
 *
 * <p>A watch that ends or breaks is taken up again at once, where it left off. When that fails, when the server no longer has
 * that version (410), or when a watch falls silent, the copy is thrown away, and the next reader has it listed anew.
 */
public final class Mirror<T> {
    private static final int PAGE = 250;
    private static final Duration PAGE_LIMIT = Duration.ofSeconds(30);
    /** The server ends each watch after this long, so one that outlasts it has lost its connection unnoticed. */
    private static final Duration WATCH = Duration.ofSeconds(45);

    private static final Duration GRACE = Duration.ofSeconds(5);
    /** Watches that end sooner than this, and so many in a row, are not taken up again. */
    private static final Duration BRIEF = Duration.ofSeconds(1);

    private static final int MOST_BRIEF = 3;

    private final Vertx vertx;
    private final ApiServer api;
    private final String collection;
    private final Function<JsonNode, T> reader;
    private final Duration longestWatch;
    private @Nullable Copy copy;

    private record Item<V>(long version, V value) {}

    /** The collection is a path with a query, which may be empty. */
    public Mirror(Vertx vertx, ApiServer api, String path, String query, Function<JsonNode, T> reader) {
        this(vertx, api, path, query, reader, WATCH.plus(GRACE));
    }

    Mirror(Vertx vertx, ApiServer api, String path, String query, Function<JsonNode, T> reader, Duration longestWatch) {
        this.longestWatch = longestWatch;
        this.vertx = vertx;
        this.api = api;
        this.collection = path + "?" + (query.isEmpty() ? "" : query + "&");
        this.reader = reader;
    }

    /** Succeeds once the copy is whole and its watch is open. */
    public Future<Void> follow() {
        if (copy != null) return copy.following;
        Copy fresh = new Copy();
        copy = fresh;
        return fresh.begin();
    }

    /** Throws {@link NotYet} unless {@link #follow} has succeeded, and the copy has been kept since. */
    public List<T> items() {
        if (copy == null || !copy.whole) throw new NotYet("Muster is reading its nodes and pods.");
        return copy.items.values().stream().map(Item::value).toList();
    }

    /** Takes in an object that a call has returned, so that Muster sees its own writes before the watch brings them. */
    public T learn(JsonNode object) {
        if (copy != null && copy.whole && number(versionOf(object)) > number(copy.version)) copy.put(object);
        return reader.apply(object);
    }

    public void drop() {
        if (copy != null) copy.abandon();
    }

    private static String versionOf(JsonNode object) {
        return object.path("metadata").path("resourceVersion").asText();
    }

    /** Zero for a server whose versions are not numbers. Then only the watch changes the copy. */
    private static long number(String version) {
        return version.matches("[0-9]{1,18}") ? Long.parseLong(version) : 0;
    }

    private static String keyOf(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        return metadata.path("namespace").asText() + "/" + metadata.path("name").asText();
    }

    /** One life of the copy, from its list until it is abandoned. */
    private final class Copy {
        final Map<String, Item<T>> items = new HashMap<>();
        Future<Void> following = Future.succeededFuture();
        String version = "";
        boolean whole;
        private boolean abandoned;
        private int briefInRow;
        private Runnable cancelWatch = () -> {};

        Future<Void> begin() {
            return keepUp(page("").compose(listed -> watch()).onSuccess(open -> whole = true));
        }

        private Future<Void> keepUp(Future<Void> step) {
            following = step.onFailure(cause -> abandon())
                    .recover(cause -> Declined.with(cause, Declined.GONE) ? interrupted() : Future.failedFuture(cause));
            return following;
        }

        private Future<Void> page(String cursor) {
            String path =
                    collection + "limit=" + PAGE + (cursor.isEmpty() ? "" : "&continue=" + ApiServer.encode(cursor));
            return api.get(path, PAGE_LIMIT).compose(page -> {
                if (abandoned) return interrupted();
                if (!page.has("items")) return Future.failedFuture("The API server's list has no items.");
                page.path("items").forEach(this::put);
                version = versionOf(page);
                String next = page.path("metadata").path("continue").asText("");
                return next.isEmpty() ? Future.succeededFuture() : page(next);
            });
        }

        private Future<Void> watch() {
            String path = collection + "watch=true&allowWatchBookmarks=true&timeoutSeconds=" + WATCH.toSeconds()
                    + "&resourceVersion=" + ApiServer.encode(version);
            return api.watch(path, this::take).compose(watch -> {
                cancelWatch = watch.cancel();
                if (abandoned) {
                    cancelWatch.run();
                    return interrupted();
                }
                long opened = System.nanoTime();
                long silence = vertx.setTimer(longestWatch.toMillis(), id -> abandon());
                watch.ended().onComplete(end -> {
                    vertx.cancelTimer(silence);
                    resume(Duration.ofNanos(System.nanoTime() - opened));
                });
                return Future.succeededFuture();
            });
        }

        private void resume(Duration lasted) {
            briefInRow = lasted.compareTo(BRIEF) < 0 ? briefInRow + 1 : 0;
            if (briefInRow >= MOST_BRIEF) abandon();
            if (abandoned) return;
            // What broke the watch may have broken the idle connection that the first attempt gets, too.
            keepUp(watch().recover(cause ->
                    cause instanceof IOException && !abandoned ? watch() : Future.failedFuture(cause)));
        }

        private void take(JsonNode event) {
            JsonNode object = event.path("object");
            switch (event.path("type").asText()) {
                case "ADDED", "MODIFIED" -> put(object);
                case "DELETED" -> {
                    if (!hasNewerThan(object)) items.remove(keyOf(object));
                }
                case "BOOKMARK" -> {}
                default -> abandon();
            }
            version = versionOf(object);
        }

        void put(JsonNode object) {
            if (!hasNewerThan(object))
                items.put(keyOf(object), new Item<>(number(versionOf(object)), reader.apply(object)));
        }

        private boolean hasNewerThan(JsonNode object) {
            Item<T> held = items.get(keyOf(object));
            return held != null && held.version() > number(versionOf(object));
        }

        void abandon() {
            if (abandoned) return;
            abandoned = true;
            copy = null;
            cancelWatch.run();
        }

        private Future<Void> interrupted() {
            return Future.failedFuture(new NotYet("Muster is reading its nodes and pods again."));
        }
    }
}
