package dev.muster.core.workload;

import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Tally;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import dev.muster.model.WaitCode;

/** Words a demand that does not fit. */
public final class Shortfall {
    private static final String REMEDY = "Add a cluster or free some room, ask for less, or widen the placement.";
    private static final String HOST_REMEDY =
            " Or have the owner of a shared cluster add the namespace to its spec.hostAccess, which a process needs, and a pod that gets a service account.";

    private Shortfall() {}

    public static Wait of(Situation situation, Demand demand, Tally tally) {
        return new Wait(WaitCode.NO_ROOM, describe(situation, demand, 0, tally) + " " + remedy(tally));
    }

    static String remedy(Tally tally) {
        return tally.removed().containsKey(Filter.HOST_ACCESS) ? REMEDY + HOST_REMEDY : REMEDY;
    }

    static String describe(Situation situation, Demand demand, int fitting, Tally tally) {
        Resources each = demand.shape().resources();
        String instances = Spelling.count(demand.count(), "instance")
                + (each.size() == 0 ? "" : " (" + each + (demand.count() == 1 ? ")" : " each)"));
        return (fitting == 0 ? "There is no place for " : "There is a place for only " + fitting + " of ") + instances
                + ". " + shownTo(demand.shape().namespace(), situation, tally).describe()
                + Neighbourhood.absent(situation.fleet(), demand)
                        .map(name -> " It must be with workload " + name + ", which has no instance.")
                        .orElse("");
    }

    /** No scheduler knows of the clusters that are in no pool. Those that the namespace may not use are not even counted. */
    static Tally shownTo(String namespace, Situation situation, Tally tally) {
        return tally.without(Filter.NAMESPACE)
                .plus(Tally.of(Filter.NOT_READY, situation.fleet().detachedClusters(namespace)));
    }
}
