package dev.muster.core.provisioning;

import dev.muster.model.Machine;
import dev.muster.model.PublicAddress;

/** One call to a cloud that changes something. */
public sealed interface Task {
    record Create(String uid, int attempt) implements Task {}

    record Start(Machine machine) implements Task {}

    record Delete(Machine machine) implements Task {}

    record Reserve(String uid) implements Task {}

    record Attach(PublicAddress address, Machine machine) implements Task {}

    record Detach(PublicAddress address) implements Task {}

    record Release(PublicAddress address) implements Task {}

    enum Result {
        DONE,
        /** Nothing was changed, and the same call would be refused again. */
        REFUSED,
        /** Nothing was changed, for a reason that passes. */
        POSTPONED,
        UNKNOWN
    }
}
