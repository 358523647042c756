package dev.muster.core;

import dev.muster.model.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a command that was taken.
 *
 * @param resource as it now is; absent when it is gone, or the command was about none
 */
public record Reply(Effect effect, @Nullable Resource resource, List<String> warnings) {
    public enum Effect {
        CREATED,
        CHANGED,
        UNCHANGED,
        /** Still cleaning up. */
        DELETING,
        DELETED
    }

    public Reply {
        warnings = List.copyOf(warnings);
    }
}
