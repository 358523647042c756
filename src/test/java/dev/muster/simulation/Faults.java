package dev.muster.simulation;

import java.util.EnumMap;
import java.util.Map;

/** Decides when a fault strikes. A seed leaves some kinds out and makes others rife, since a mix of all hides many bugs. */
final class Faults {
    final Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
    private final Map<Fault, Integer> odds = new EnumMap<>(Fault.class);
    private final Timeline time;

    Faults(Timeline time) {
        this.time = time;
        for (Fault fault : Fault.values()) {
            if (!time.oneIn(3)) odds.put(fault, time.oneIn(5) ? fault.odds / 3 : fault.odds);
        }
    }

    boolean strikes(Fault fault, String victim) {
        Integer oneIn = odds.get(fault);
        if (oneIn == null || !time.oneIn(oneIn)) return false;
        struck.merge(fault, 1, Integer::sum);
        time.note("FAULT", () -> fault + " " + victim);
        return true;
    }

    void stop() {
        odds.clear();
    }
}
