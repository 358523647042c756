package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
            Lifecycle.Place place = placeFor(vacancy, spot, shape, site);
            if (place == null) continue;
            Seat seat = place.seat();
            var taken = new Seat(seat.resources().minus(place.borrowed()), seat.node(), seat.ports());
            sites.put(spot.cluster(), Optional.of(site.with(taken)));
            Lifecycle.create(changes, roster.situation(), roster.workload(), vacancy, place);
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

    private static Lifecycle.@Nullable Place placeFor(Vacancy vacancy, Spot spot, Shape shape, Site site) {
        if (vacancy.held() && vacancy.cause() == Vacancy.Cause.UPDATE) {
            Instance predecessor = Objects.requireNonNull(vacancy.original()).instance();
            Lifecycle.Place borrowed = spot.holds(predecessor) ? onItsRoom(shape, site, Seat.of(predecessor)) : null;
            if (borrowed != null) return borrowed;
        }
        Seat seat = Fit.seat(shape, site.onNode(spot.node()));
        return seat == null ? null : new Lifecycle.Place(site.cluster(), seat, null, Resources.NONE);
    }

    private static Lifecycle.@Nullable Place onItsRoom(Shape shape, Site site, Seat old) {
        List<Integer> ports = old.node() == null ? List.of() : shape.hostPorts();
        for (Resources need : shape.alternatives()) {
            var extra = new Seat(
                    need.minus(old.resources()).withoutZeros(),
                    old.node(),
                    ports.stream().filter(port -> !old.ports().contains(port)).toList());
            if (Fit.isFree(shape, extra, site)) {
                Resources borrowed = need.minus(extra.resources()).withoutZeros();
                return new Lifecycle.Place(site.cluster(), new Seat(need, old.node(), ports), null, borrowed);
            }
        }
        return null;
    }
}
