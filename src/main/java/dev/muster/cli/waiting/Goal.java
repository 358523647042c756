package dev.muster.cli.waiting;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Phases;
import dev.muster.model.Kind;
import java.util.Locale;

/** A state to wait for. */
public sealed interface Goal {
    Goal READY = new Ready();
    Goal DELETED = new Deleted();

    /** Whether a resource that exists is in this state. */
    boolean metBy(Kind kind, Document resource);

    /** Reads on from "is": {@code ready}. */
    String word();

    /** Takes {@code ready}, {@code deleted} or a phase of the kind, in any case. */
    static Goal parse(Kind kind, String text) {
        String word = text.toLowerCase(Locale.ROOT).replaceFirst("^(phase|condition)=", "");
        return switch (word) {
            case "ready" -> READY;
            case "deleted", "delete" -> DELETED;
            default -> new Phase(Phases.parse(kind, word));
        };
    }

    record Ready() implements Goal {
        @Override
        public boolean metBy(Kind kind, Document resource) {
            return switch (kind) {
                case INSTANCE -> resource.flag("status.ready");
                case VOLUME -> resource.text("status.phase").equals("Kept"); case NAMESPACE, PROVIDER_CONFIG, SECRET -> resource.text("status.phase").equals("Active");
                case SCHEDULER, CLUSTER, WORKLOAD ->
                    resource.text("status.phase").equals("Ready");
            };
        }

        @Override
        public String word() {
            return "ready";
        }
    }

    record Deleted() implements Goal {
        @Override
        public boolean metBy(Kind kind, Document resource) {
            return false;
        }

        @Override
        public String word() {
            return "deleted";
        }
    }

    record Phase(String word) implements Goal {
        @Override
        public boolean metBy(Kind kind, Document resource) {
            return resource.text("status.phase").equals(word);
        }
    }
}
