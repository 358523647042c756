package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Pick;
import dev.muster.model.Instance;
import dev.muster.model.Resources;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Vacancies that one request to the schedulers can fill. */
public final class Opening {
    private final Roster roster;
    private final List<Vacancy> vacancies;
    private final Demand demand;

    Opening(Roster roster, List<Vacancy> vacancies) {
        this.roster = roster;
        this.vacancies = vacancies;
        Set<String> crashedOn =
                crashed(vacancies).map(instance -> instance.spec().clusterUid()).collect(Collectors.toSet());
        Workload workload = roster.workload();
        demand = new Demand(
                workload.key(),
                roster.shape(),
                vacancies.size(),
                Backoff.avoided(workload, roster.situation().now()),
                crashedOn);
    }

    public Demand demand() {
        return demand;
    }

    /** Makes an instance for each pick, the most urgent vacancy first. */
    public List<Change> fill(List<Pick> picks) {
        var changes = new Changes();
        Situation situation = roster.situation();
        Workload workload = roster.workload();
        for (int i = 0; i < picks.size(); i++) {
            Vacancy vacancy = vacancies.get(i);
            Pick pick = picks.get(i);
            Lifecycle.create(
                    changes,
                    situation,
                    workload,
                    vacancy.index(),
                    pick.site().cluster(),
                    pick.seat(),
                    vacancy.firstStatus(Resources.NONE),
                    vacancy.why());
        }
        for (Instance instance : crashed(vacancies.subList(0, picks.size())).toList()) {
            workload = Backoff.afterFailure(workload, instance, situation.now());
        }
        if (!workload.equals(roster.workload())) changes.save(workload);
        return changes.list();
    }

    private static Stream<Instance> crashed(List<Vacancy> vacancies) {
        return vacancies.stream()
                .filter(vacancy -> vacancy.cause() == Vacancy.Cause.CRASHES)
                .map(vacancy -> Objects.requireNonNull(vacancy.original()).instance());
    }
}
