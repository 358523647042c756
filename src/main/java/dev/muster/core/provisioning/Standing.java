package dev.muster.core.provisioning;

import dev.muster.model.Machine;
import org.jspecify.annotations.Nullable;

/**
 * How one machine stands.
 *
 * @param trouble the cloud's words on the latest call that failed, while that matters
 */
public record Standing(
        State state, @Nullable Machine machine, @Nullable String publicIp, String trouble) {
    public enum State {
        /** No listing has spoken for it yet. */
        UNKNOWN,
        COMING,
        /** It runs, behind its public address if it is to have one. */
        UP,
        LEAVING,
        /** Nothing is left of it, and it will not be made. */
        GONE,
        /** The same, though it was wanted: it has vanished, or its cloud has refused it. */
        LOST
    }
}
