package dev.muster.core.application;

import dev.muster.core.fleet.Change;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.PartPhase;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events that tell how an application's status changed. Children come before their parents. */
final class PartEvents {
    private static final List<EventType> OF_COMPONENT = List.of(
            EventType.COMPONENT_CREATED,
            EventType.COMPONENT_ACTIVE,
            EventType.COMPONENT_INACTIVE,
            EventType.COMPONENT_TERMINATING,
            EventType.COMPONENT_TERMINATED);
    private static final List<EventType> OF_GROUP_INSTANCE = List.of(
            EventType.GROUP_INSTANCE_CREATED,
            EventType.GROUP_INSTANCE_ACTIVE,
            EventType.GROUP_INSTANCE_INACTIVE,
            EventType.GROUP_INSTANCE_TERMINATING,
            EventType.GROUP_INSTANCE_TERMINATED);
    private static final List<PartPhase> STEPS = List.of(
            PartPhase.WAITING, PartPhase.ACTIVE, PartPhase.INACTIVE, PartPhase.TERMINATING, PartPhase.TERMINATED);

    private final Application subject;
    private final List<Change> events = new ArrayList<>();

    private PartEvents(Application subject) {
        this.subject = subject;
    }

    /** Those that failed may have been told to stop in the same look. They have been inactive all the same. */
    static List<Change> between(Application before, Application after, Set<String> failed) {
        var told = new PartEvents(after);
        var was = new LinkedHashMap<String, ApplicationStatus.Part>();
        before.status().parts().forEach(part -> was.put(Look.identity(part), part));
        List<ApplicationStatus.Part> parts = after.status().parts();
        parts.stream()
                .filter(part -> !was.containsKey(Look.identity(part)))
                .forEach(part -> told.add(part, PartPhase.WAITING));
        parts.stream()
                .filter(part -> failed.contains(part.id()) && part.phase() != PartPhase.INACTIVE)
                .forEach(part -> told.add(part, PartPhase.INACTIVE));
        for (int i = parts.size() - 1; i >= 0; i--)
            told.step(
                    parts.get(i),
                    was.remove(Look.identity(parts.get(i))),
                    parts.get(i).phase());
        was.values().forEach(gone -> told.step(gone, gone, PartPhase.TERMINATED));
        PartPhase phase = after.status().phase();
        if (phase != before.status().phase() && phase == PartPhase.ACTIVE)
            told.events.add(new Change.Note(EventType.APPLICATION_ACTIVE, after, "Every part is active."));
        if (phase != before.status().phase() && phase == PartPhase.INACTIVE)
            told.events.add(new Change.Note(
                    EventType.APPLICATION_INACTIVE, after, after.status().reason()));
        return told.events;
    }

    /** A step that one look passed through is told too. */
    private void step(ApplicationStatus.Part part, ApplicationStatus.@Nullable Part before, PartPhase phase) {
        PartPhase was = before == null ? PartPhase.WAITING : before.phase();
        if (was == phase || phase == PartPhase.WAITING || phase == PartPhase.STARTING) return;

        if (phase == PartPhase.TERMINATED && was != PartPhase.TERMINATING) add(part, PartPhase.TERMINATING);
        add(part, phase);
    }

    private void add(ApplicationStatus.Part part, PartPhase step) {
        if (part.kind() == ApplicationStatus.PartKind.GROUP) return;
        EventType type = (part.kind() == ApplicationStatus.PartKind.COMPONENT ? OF_COMPONENT : OF_GROUP_INSTANCE)
                .get(STEPS.indexOf(step));
        String state = step == PartPhase.WAITING ? "created" : Spelling.of(step).toLowerCase(Locale.ROOT);
        String why = step == PartPhase.INACTIVE ? " " + part.reason() : "";
        events.add(new Change.Note(
                type,
                subject,
                (part.id() + " is " + state + "." + why).strip(),
                Event.Data.ofPart(Spelling.of(step), part.id(), part.workload())));
    }
}
