package dev.muster.server;

import dev.muster.model.InvalidField;
import dev.muster.model.Settings;
import dev.muster.service.store.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The database that a server will use: the outside one, or the embedded one, which starts on a thread of its own. */
final class DatabaseStart implements AutoCloseable {
    private final @Nullable Database outside;
    private final CompletableFuture<EmbeddedDatabase> embedded = new CompletableFuture<>();

    DatabaseStart(@Nullable Database outside, Path directory) {
        this.outside = outside;
        if (outside == null) new Thread(() -> start(directory), "postgres-start").start();
    }

    /** The database that the settings name, if they name one. */
    static @Nullable Database outside(Settings settings) {
        String url = settings.database().url();
        try {
            return url == null ? null : Database.parse(url);
        } catch (InvalidField wrong) {
            throw new StartFailure(wrong.field() + " " + wrong.getMessage() + ".", wrong);
        }
    }

    Database await() throws InterruptedException {
        return outside != null ? outside : StartFailure.await(embedded).database();
    }

    /** A start that is under way is seen through, so that it leaves no process behind. */
    @Override
    public void close() throws IOException {
        if (outside == null
                && embedded.handle((started, failure) -> failure == null).join())
            embedded.join().close();
    }

    private void start(Path directory) {
        try {
            embedded.complete(EmbeddedDatabase.start(directory));
        } catch (InterruptedException | RuntimeException | LinkageError failure) {
            embedded.completeExceptionally(failure);
        }
    }
}
