package dev.muster.core.application;

import dev.muster.model.Membership;

/**
 * What a monitor is told by its parent.
 *
 * @param gate for every workload below it, unless something nearer holds that back more
 * @param why the gate is not open
 */
record Directive(Membership.Gate gate, boolean removes, String why) {
    static final Directive RUN = new Directive(Membership.Gate.OPEN, false, "");
    static final Directive REMOVE = new Directive(Membership.Gate.STOPPED, true, "It is being removed.");

    static Directive of(Membership.Gate gate, String why) {
        return new Directive(gate, false, why);
    }

    boolean stops() {
        return gate == Membership.Gate.STOPPED;
    }
}
