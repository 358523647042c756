package dev.muster.scenario;

import dev.muster.core.Observation;
import dev.muster.core.provisioning.Task;
import dev.muster.core.provisioning.Works;
import dev.muster.core.provisioning.Yard;
import dev.muster.model.BuildPlan;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.ProvisionStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A dispatcher's builders, with their real decisions. */
final class Yards {
    static final Duration SETTLE = Duration.ofSeconds(30);

    private final Sky cloud;
    private final Map<String, Yard> yards = new LinkedHashMap<>();
    private final Map<String, Works> works = new HashMap<>();
    private final Map<String, Observation> told = new HashMap<>();

    Yards(Sky cloud) {
        this.cloud = cloud;
    }

    void take(BuildPlan plan, Instant now) {
        Yard yard = yards.computeIfAbsent(plan.cluster().uid(), uid -> new Yard(SETTLE));
        works.computeIfAbsent(plan.cluster().uid(), uid -> new Works(yard, plan, now))
                .follow(plan);
    }

    void leave(String cluster) {
        yards.remove(cluster);
    }

    List<Observation> work(Instant now) {
        var news = new ArrayList<Observation>();
        yards.forEach((cluster, yard) -> {
            Observation report = work(yard, works.get(cluster), now);
            if (!report.equals(told.put(cluster, report))) news.add(report);
        });
        return news;
    }

    private Observation work(Yard yard, Works each, Instant now) {
        BuildPlan plan = each.plan();
        if (plan.status().step() == ProvisionStatus.Step.CHECKING) {
            var hidden = new Confidential("hidden");
            var keys = new Credentials(
                    null,
                    new Credentials.Kubernetes(null, null, false, hidden, null, null, null),
                    null,
                    null,
                    null,
                    null,
                    null,
                    new Credentials.Kubeadm(hidden, Map.of("ca.key", hidden)));
            return cloud.obstacle != null
                    ? each.report(cloud.obstacle)
                    : new Observation.BuildChecked(plan.cluster(), plan.generation(), cloud.publicAddresses, keys);
        }
        if (cloud.listingFails) return each.report("The listing failed.");
        String owner = plan.cluster().uid();
        for (Task task : yard.listed(
                yard.beginListing(), cloud.list(now).only(mark -> mark.owner().equals(owner)), now))
            yard.ended(task, cloud.perform(task, owner, now), "Quota exceeded.", now);
        each.toRetire().forEach(each::retired);
        return each.report(null);
    }
}
