package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Site;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * Updates instances where they are. The successor is held on its predecessor's room, so it needs no more than the
 * difference, and a full cluster can still be updated.
 */
final class InPlace {
    private InPlace() {}

    static List<Change> fill(Roster roster, List<Vacancy> vacancies) {
        var changes = new Changes();
        Fleet fleet = roster.situation().fleet();
        var sites = new HashMap<String, Optional<Site>>();
        for (Vacancy vacancy : vacancies) {
            Member original = vacancy.original();
            if (original == null
                    || !vacancy.held()
                    || vacancy.cause() != Vacancy.Cause.FLAW
                    || original.flaw() != Member.Flaw.OUTDATED) continue;
            Instance predecessor = original.instance();
            Resources need = roster.shape().resources();
            var extra = new Seat(
                    need.minus(predecessor.reservation()).withoutZeros(),
                    predecessor.spec().node());
            Site site = sites.computeIfAbsent(predecessor.spec().clusterUid(), fleet::site)
                    .orElse(null);
            if (site == null || Constraints.broken(roster.shape(), site.cluster()) != null || !Fit.isFree(extra, site))
                continue;
            sites.put(site.uid(), Optional.of(site.with(extra)));
            InstanceStatus status =
                    vacancy.firstStatus(need.minus(extra.resources()).withoutZeros());
            Lifecycle.create(
                    changes,
                    roster.situation(),
                    roster.workload(),
                    vacancy.index(),
                    site.cluster(),
                    new Seat(need, extra.node()),
                    status,
                    vacancy.why());
        }
        return changes.list();
    }
}
