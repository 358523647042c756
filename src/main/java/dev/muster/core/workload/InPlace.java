package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.model.Key;
import dev.muster.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Fills the vacancies that have a {@link Spot}, which takes no scheduler. A successor that waits for its predecessor's
 * stop is held on that one's room, so it needs only the difference, and a full cluster can be updated.
 */
final class InPlace {
    private InPlace() {}

    static List<Change> fill(Roster roster, List<Vacancy> vacancies) {
        var changes = new Changes();
        Fleet fleet = roster.situation().fleet();
        var sites = new HashMap<Key, Optional<Site>>();
        for (Vacancy vacancy : vacancies) {
            Spot spot = vacancy.spot();
            if (spot == null || isTaken(roster, spot)) continue;
            Shape shape = roster.shapeOf(vacancy.version());
            Site site = sites.computeIfAbsent(
                            spot.cluster(), key -> fleet.cluster(key).flatMap(cluster -> fleet.site(cluster.uid())))
                    .orElse(null);
            if (site == null || Constraints.broken(shape, site.cluster()) != null) continue;
            Optional<Lifecycle.Place> place = (vacancy.held()
                                    && vacancy.cause() == Vacancy.Cause.UPDATE
                                    && spot.holds(Objects.requireNonNull(vacancy.original())
                                            .instance())
                            ? onItsRoom(
                                    shape,
                                    site,
                                    Seat.of(Objects.requireNonNull(vacancy.original())
                                            .instance()))
                            : Optional.<Lifecycle.Place>empty())
                    .or(() -> Optional.ofNullable(Fit.seat(shape, site.onNode(spot.node())))
                            .map(seat -> new Lifecycle.Place(site.cluster(), seat, null, Resources.NONE)));
            place.ifPresent(found -> {
                Seat seat = found.seat();
                sites.put(
                        spot.cluster(),
                        Optional.of(site.with(
                                new Seat(seat.resources().minus(found.borrowed()), seat.node(), seat.ports()))));
                Lifecycle.create(changes, roster.situation(), roster.workload(), vacancy, found);
            });
        }
        return changes.list();
    }

    /** The last instance may still be writing to the volume: one that was released, or one of an earlier workload of this name. */
    private static boolean isTaken(Roster roster, Spot spot) {
        return spot.volume() != null
                && VolumeCommands.users(roster.situation().fleet(), spot.volume())
                        .findAny()
                        .isPresent();
    }

    private static Optional<Lifecycle.Place> onItsRoom(Shape shape, Site site, Seat old) {
        List<Integer> ports = old.node() == null ? List.of() : shape.hostPorts();
        for (Resources need : shape.alternatives()) {
            var extra = new Seat(
                    need.minus(old.resources()).withoutZeros(),
                    old.node(),
                    ports.stream().filter(port -> !old.ports().contains(port)).toList());
            if (Fit.isFree(shape, extra, site)) {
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
