package dev.muster.core.dispatch;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import java.util.List;

/** One call that is due to a cluster. */
public sealed interface Call {
    record Start(List<Assignment> assignments) implements Call {
        public Start {
            assignments = List.copyOf(assignments);
        }
    }

    record Stop(List<Berth> berths) implements Call {
        public Stop {
            berths = List.copyOf(berths);
        }
    }

    /** Ask for a listing. */
    record Look() implements Call {}
}
