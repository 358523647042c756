package dev.muster.core.workload;

import dev.muster.model.InstanceStatus;
import dev.muster.model.Resources;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A need for one new instance.
 *
 * @param original the instance that it replaces
 * @param held whether it must wait for what is in its slot to stop
 */
record Vacancy(int index, Cause cause, @Nullable Member original, boolean held) {
    /** The most urgent first. */
    enum Cause {
        MISSING,
        OUTAGE,
        FLAW,
        CRASHES
    }

    InstanceStatus firstStatus(Resources borrowed) {
        return held ? InstanceStatus.held("Waiting for its predecessor to stop.", borrowed) : InstanceStatus.SCHEDULED;
    }

    /** Reads on from "Placed on CLUSTER". */
    String why() {
        if (original == null) return "";
        String because = switch (cause) {
            case OUTAGE ->
                original.outage() == null ? "it was lost" : original.outage().what();
            case CRASHES -> "it keeps crashing";
            case MISSING, FLAW -> Objects.requireNonNull(original.flaw()).why;
        };
        return " in place of " + original.instance().metadata().name() + ", because " + because;
    }
}
