package dev.muster.simulation.check;

/** A promise was broken. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    public enum Rule {
        /** More is reserved than a cluster or node has for us. */
        OVERCOMMITTED,
        /** More really runs on a node than it has. */
        OVERLOADED,
        WRITE_LOST,
        COMMIT_LOST,
        PLACED_ON_DETACHED,
        SECOND_COPY,
        OUT_OF_ORDER,
        STARTED_UNBIDDEN,
        /** Something really runs that has no record. */
        UNRECORDED,
        STALE_VIEW,
        NOT_CONVERGED,
        RESTLESS,
        LEAKED
    }

    public final Rule rule;

    Violation(Rule rule, String what) {
        super(rule + ": " + what);
        this.rule = rule;
    }
}
