package dev.muster.bus;

import dev.muster.model.Outcome;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;

/** How a backup gets from the store to a client: piece by piece, as fast as that reads. It stays within one process. */
public final class BackupBus {
    private static final Duration STEP = Duration.ofSeconds(40);

    /** Takes the snapshot, and gives the ticket under which it is read. */
    public static final Address<Empty, Outcome<Long>> OPEN = new Address<>("backup.open", STEP);

    /** One at a time. The last piece ends the snapshot, and so do a failure and a long silence. */
    public static final Address<Long, Piece> READ = new Address<>("backup.read", STEP);

    /** Ends the snapshot, if it has not ended. */
    public static final Address<Long, Empty> CLOSE = new Address<>("backup.close", STEP);

    private BackupBus() {}

    /** The next bytes of the file. */
    public record Piece(Buffer bytes, boolean last) {}
}
