package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.model.Instance;
import dev.muster.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Updates instances on the cluster where they are, which takes no scheduler. A successor that waits for its
 * predecessor's stop is held on that one's room, so it needs only the difference, and a full cluster can be updated.
 */
final class InPlace {
    private InPlace() {}

    static List<Change> fill(Roster roster, List<Vacancy> vacancies) {
        var changes = new Changes();
        var sites = new HashMap<String, Optional<Site>>();
        for (Vacancy vacancy : vacancies) {
            if (vacancy.cause() != Vacancy.Cause.UPDATE) continue;
            Instance predecessor = Objects.requireNonNull(vacancy.original()).instance();
            Site site = sites.computeIfAbsent(
                            predecessor.spec().clusterUid(), roster.situation().fleet()::site)
                    .orElse(null);
            if (site == null || Constraints.broken(roster.shape(), site.cluster()) != null) continue;
            Optional<Lifecycle.Place> place = (vacancy.held()
                            ? onItsRoom(roster.shape(), site, Seat.of(predecessor))
                            : Optional.<Lifecycle.Place>empty())
                    .or(() -> Optional.ofNullable(Fit.seat(roster.shape(), site))
                            .map(seat -> new Lifecycle.Place(site.cluster(), seat, null, Resources.NONE)));
            place.ifPresent(found -> {
                Seat seat = found.seat();
                sites.put(
                        site.uid(),
                        Optional.of(site.with(
                                new Seat(seat.resources().minus(found.borrowed()), seat.node(), seat.ports()))));
                Lifecycle.create(changes, roster.situation(), roster.workload(), vacancy, found);
            });
        }
        return changes.list();
    }

    private static Optional<Lifecycle.Place> onItsRoom(Shape shape, Site site, Seat old) {
        List<Integer> ports = old.node() == null ? List.of() : shape.hostPorts();
        for (Resources need : shape.alternatives()) {
            var extra = new Seat(
                    need.minus(old.resources()).withoutZeros(),
                    old.node(),
                    ports.stream().filter(port -> !old.ports().contains(port)).toList());
            if (Fit.isFree(extra, site)) {
                return Optional.of(new Lifecycle.Place(
                        site.cluster(),
                        new Seat(need, old.node(), ports),
                        null,
                        need.minus(extra.resources()).withoutZeros()));
            }
        }
        return Optional.empty();
    }
}
