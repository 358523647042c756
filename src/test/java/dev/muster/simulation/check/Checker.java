package dev.muster.simulation.check;

import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds what must be true after every step. It throws a {@link Violation} for the first thing that is not. */
public final class Checker {
    /** The actor of a deletion by force, whose reply warns that instances are left behind. */
    public static final String FORCE = "force";

    public final Receipts receipts;
    public final Rest rest;
    private final Facts facts;
    private final Promises promises;
    private final Placements placements;
    private final Starts starts;
    /** Of each instance, by uid. A workload that is deleted by force and made again is another one. */
    private final Map<String, String> workloadUids = new HashMap<>();

    private final Set<String> abandoned = new HashSet<>();
    private final Set<String> unregistered = new HashSet<>();
    private long revision;
    private long checked = -1;

    public Checker(Facts facts, Promises promises) {
        this.facts = facts;
        this.promises = promises;
        receipts = new Receipts(facts);
        placements = new Placements(facts);
        starts = new Starts(promises);
        rest = new Rest(facts, unregistered);
    }

    public void committed(Commit commit) {
        for (Resource resource : commit.saved()) {
            if (resource instanceof Instance instance)
                workloadUids.put(instance.uid(), instance.spec().workloadUid());
        }
        for (Event event : commit.events()) {
            revision = event.revision();
            if (event.type() == EventType.INSTANCE_ABANDONED && event.actor().equals(FORCE)) abandoned.add(event.uid());
            if (event.type() == EventType.CLUSTER_UNREGISTERED) unregistered.add(event.name());
        }
        starts.check(commit.events());
        placements.check(commit);
    }

    /** A step that changed none of the facts cannot change the verdict. */
    public void afterStep() {
        if (facts.version() == checked) return;
        checked = facts.version();
        if (facts.revision() < revision)
            throw new Violation(
                    Violation.Rule.COMMIT_LOST,
                    "the store is at revision %d, and was at %d".formatted(facts.revision(), revision));
        receipts.check();
        var exclusive = new ArrayList<Facts.Copy>();
        for (Facts.Site site : facts.sites()) {
            var used = new HashMap<String, Long>();
            for (Facts.Copy copy : site.running()) {
                if (abandoned.contains(copy.uid())) continue;
                starts.check(copy);
                checkRecord(site, copy);
                used.merge(
                        copy.assignment().berth().node(),
                        copy.assignment().resources().get(Resources.CPU),
                        Long::sum);
                if (promises.atMostOne().containsKey(copy.assignment().workload())) exclusive.add(copy);
            }
            for (Room.Node node : site.room().nodes()) {
                if (used.getOrDefault(node.name(), 0L) > node.total().get(Resources.CPU))
                    throw new Violation(
                            Violation.Rule.OVERLOADED,
                            "%s of %s runs %d millicores, and has %s"
                                    .formatted(node.name(), site.name(), used.get(node.name()), node.total()));
            }
        }
        exclusive.forEach(copy -> checkAlone(copy, exclusive));
    }

    private void checkRecord(Facts.Site site, Facts.Copy copy) {
        if (facts.stored(Kind.INSTANCE, copy.assignment().berth().instance().key())
                .filter(record -> record.uid().equals(copy.uid()))
                .isEmpty())
            throw new Violation(
                    Violation.Rule.UNRECORDED,
                    "%s runs on %s, and its record is gone".formatted(copy.name(), site.name()));
    }

    private void checkAlone(Facts.Copy copy, List<Facts.Copy> all) {
        int copies = 0;
        for (Facts.Copy other : all) {
            if (!workloadUids.get(other.uid()).equals(workloadUids.get(copy.uid()))) continue;
            if (++copies > promises.atMostOne().get(copy.assignment().workload())
                    || (!other.uid().equals(copy.uid())
                            && other.assignment().index() == copy.assignment().index()))
                throw new Violation(Violation.Rule.SECOND_COPY, copy.name() + " and " + other.name() + " both run");
        }
    }
}
