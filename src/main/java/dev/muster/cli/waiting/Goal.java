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

    /** Whether a job, or an instance of one, has ended without meeting the goal, and so never will by itself. */
    static boolean isMissed(Goal goal, Kind kind, Document resource) {
        boolean over = resource.flag("status.finished") || resource.has("status.job.result");
        return over && !goal.equals(DELETED) && !goal.equals(new Phase("Deleting")) && !goal.metBy(kind, resource);
    }

    static boolean hasSucceeded(Document resource) {
        return resource.text("status.phase").equals("Succeeded");
    }

    /** Reads on from "is": {@code ready}. */
    String word();

    /** Takes {@code ready}, {@code deleted} or a phase of the kind, in any case. */
    static Goal parse(Kind kind, String text) {
        String word = text.toLowerCase(Locale.ROOT).replaceFirst("^(phase|condition)=", "");
        // An application is gone in the moment in which it is terminated.
        if (kind == Kind.APPLICATION && word.equals("terminated")) return DELETED;
        return switch (word) {
            case "ready" -> READY;
            case "deleted", "delete" -> DELETED;
            default -> new Phase(Phases.parse(kind, word));
        };
    }

    /** A job is never ready, and meets this by succeeding. */
    record Ready() implements Goal {
        @Override
        public boolean metBy(Kind kind, Document resource) {
            return hasSucceeded(resource)
                    || switch (kind) {
                        case INSTANCE -> resource.flag("status.ready");
                        case VOLUME -> resource.text("status.phase").equals("Kept");
                        case APPLICATION ->
                            resource.text("status.phase").equals("Active") && !resource.flag("status.updating");
                        case NAMESPACE, TOKEN, PROVIDER_CONFIG, SECRET, COMPONENT, GROUP ->
                            resource.text("status.phase").equals("Active");
                        case CLUSTER ->
                            resource.text("status.phase").equals("Ready")
                                    && (!resource.has("status.provision")
                                            || resource.text("status.provision.step")
                                                    .equals("Done"));
                        case SCHEDULER, WORKLOAD ->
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
