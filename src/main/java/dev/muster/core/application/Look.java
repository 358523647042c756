package dev.muster.core.application;

import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Topology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One look at an application: what its monitors read, and what they decide. They are made anew from stored state each time. */
final class Look {
    final Situation situation;
    final Application application;
    final Topology topology;
    final Changes changes = new Changes();
    final ScopeMonitor root;

    private final Map<String, ApplicationStatus.Part> stored = new HashMap<>();
    private final Map<String, List<ApplicationStatus.Part>> children = new HashMap<>();
    private @Nullable Instant again;

    /** The application need not be stored, so a change can be judged before it is made. */
    Look(Situation situation, Application application, Topology topology) {
        this.situation = situation;
        this.application = application;
        this.topology = topology;
        for (ApplicationStatus.Part part : application.status().parts()) {
            stored.put(identity(part), part);
            if (part.kind() == ApplicationStatus.PartKind.GROUP_INSTANCE)
                children.computeIfAbsent(String.valueOf(part.parent()), id -> new ArrayList<>())
                        .add(part);
        }
        var whole = new Draft(
                "",
                ApplicationStatus.PartKind.GROUP_INSTANCE,
                application.metadata().name(),
                null,
                null);
        whole.phase = application.status().phase();
        whole.activeWith = whole.isActive() ? Integer.valueOf(1) : null;
        root = new ScopeMonitor(this, topology, whole, List.of(), null);
    }

    /** Trailing ones are left out, so that a part keeps its plain name when its group may grow. */
    static String idOf(String alias, List<Integer> numbers) {
        int end = numbers.size();
        while (end > 0 && numbers.get(end - 1) == 1) end--;
        return end == 0
                ? alias
                : alias + "."
                        + numbers.subList(0, end).stream().map(String::valueOf).collect(Collectors.joining("."));
    }

    /** An id is not enough: a workload that is being removed may share it with the group or the external component in its place. */
    static String identity(ApplicationStatus.Part part) {
        return identity(part.id(), part.kind(), part.workload());
    }

    private static String identity(String id, ApplicationStatus.PartKind kind, @Nullable String workload) {
        return workload != null ? "workload " + workload : kind + " " + id;
    }

    Draft draft(String id, ApplicationStatus.PartKind kind, String alias, @Nullable String workload, Draft parent) {
        var draft = new Draft(
                id, kind, alias, parent.id.isEmpty() ? null : parent.id, stored.get(identity(id, kind, workload)));
        draft.workload = workload;
        return draft;
    }

    List<ApplicationStatus.Part> instancesOf(Draft group) {
        return children.getOrDefault(group.id, List.of());
    }

    void lookAgainAt(@Nullable Instant time) {
        again = Review.earlier(again, time);
    }

    @Nullable
    Instant again() {
        return again;
    }
}
