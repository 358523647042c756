package dev.muster.core.application;

import dev.muster.model.Topology;
import java.util.stream.Stream;

/** Watches one member of an application or of a group instance. A look calls its methods in the order in which they stand here. */
sealed interface Monitor permits ComponentMonitor, GroupMonitor {
    /**
     * How many replicas, or group instances, a member wants.
     *
     * @param count above its maximum when that is too few
     */
    record Wish(int count, String why) {}

    Topology.Part part();

    Draft draft();

    /** Reads its children, and returns whether it has just failed. */
    boolean sense();

    /** By its own load alone. */
    Wish wish();

    void scaleTo(int count, String why);

    void direct(Directive directive);

    /** Itself and all below it, parents first. */
    Stream<Draft> drafts();

    /** Those at or below it. */
    Stream<ComponentMonitor> components();

    default boolean isQuiet() {
        return components().allMatch(ComponentMonitor::runsNothing);
    }
}
