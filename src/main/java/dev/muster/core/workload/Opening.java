package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Fence;
import dev.muster.core.placement.Headcount;
import dev.muster.core.placement.Pick;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Standings;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Placement;
import dev.muster.model.Resources;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Vacancies that one request to the schedulers can fill. */
public final class Opening {
    private final Roster roster;
    private final List<Vacancy> vacancies;
    private final Demand demand;

    /** Takes the first vacancy, and those of the others that ask for the same. */
    Opening(Roster roster, List<Vacancy> all) {
        this.roster = roster;
        Vacancy first = all.get(0);
        vacancies = all.stream().filter(vacancy -> asksLike(vacancy, first)).toList();
        Headcount staying = roster.headcount();
        originals(vacancies).forEach(original -> staying.remove(original.cluster()));
        Set<String> avoided =
                Backoff.avoided(roster.workload(), roster.situation().now());
        var excluded = new HashSet<>(isOptional() ? avoided : Set.of());
        if (first.leavesItsCluster())
            originals(vacancies)
                    .forEach(original -> excluded.add(original.cluster().uid()));
        Shape shape = roster.shapeOf(first.version());
        if (first.target() != null)
            shape = shape.within(new Fence(Placement.BY_CLUSTER, Set.of(first.target()), true, false));
        Instant healthyBy = isOptional() ? Failback.of(roster).orElseThrow().healthyBy() : null;
        demand = new Demand(
                roster.workload().key(), shape, vacancies.size(), staying.presence(), avoided, excluded, healthyBy);
    }

    public Demand demand() {
        return demand;
    }

    /** Whether it only looks for something better, so that finding nothing needs no reason. */
    public boolean isOptional() {
        return vacancies.get(0).cause() == Vacancy.Cause.FAILBACK;
    }

    /** Makes an instance for each pick that a vacancy can take, the most urgent vacancy first. */
    public List<Change> fill(List<Pick> picks) {
        var changes = new Changes();
        Situation situation = roster.situation();
        Workload workload = roster.workload();
        Headcount headcount = roster.headcount();
        var open = new ArrayDeque<>(vacancies);
        for (Pick pick : picks) {
            Vacancy vacancy = claim(open, headcount, pick);
            if (vacancy == null) continue;
            Lifecycle.create(
                    changes,
                    situation,
                    workload,
                    vacancy,
                    new Lifecycle.Place(
                            pick.site().cluster(), pick.seat(), Standings.rounded(pick.score()), Resources.NONE));
            Member original = vacancy.original();
            if (original == null) continue;
            Instance replaced = original.instance();
            if (vacancy.cause() == Vacancy.Cause.CRASHES)
                workload = Backoff.afterFailure(workload, replaced, situation.now());
            if (vacancy.cause() == Vacancy.Cause.FAILBACK)
                changes.save(replaced.withStatus(replaced.status().withMove(new InstanceStatus.Move(true, null))));
        }
        if (!workload.equals(roster.workload())) changes.save(workload);
        return changes.list();
    }

    /** The demand left every original out of the counts, but one that gets no pick stays. So each max is checked again. */
    private @Nullable Vacancy claim(Deque<Vacancy> open, Headcount headcount, Pick pick) {
        Cluster cluster = pick.site().cluster();
        for (Iterator<Vacancy> each = open.iterator(); each.hasNext(); ) {
            Vacancy vacancy = each.next();
            Member original = vacancy.original();
            if (original != null) headcount.remove(original.cluster());
            if (headcount.allows(cluster)
                    && (!isOptional()
                            || Failback.improves(roster, headcount, Objects.requireNonNull(original), pick))) {
                headcount.add(cluster);
                each.remove();
                return vacancy;
            }
            if (original != null) headcount.add(original.cluster());
        }
        return null;
    }

    private static boolean asksLike(Vacancy one, Vacancy other) {
        return one.version() == other.version()
                && one.leavesItsCluster() == other.leavesItsCluster()
                && Objects.equals(one.target(), other.target());
    }

    private static Stream<Member> originals(List<Vacancy> vacancies) {
        return vacancies.stream().map(Vacancy::original).filter(Objects::nonNull);
    }
}
