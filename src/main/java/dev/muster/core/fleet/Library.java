package dev.muster.core.fleet;

import dev.muster.model.Application;
import dev.muster.model.ComponentUse;
import dev.muster.model.Group;
import dev.muster.model.GroupUse;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Topology;
import dev.muster.model.Workload;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applications and the definitions that they use, with who names what, and the topologies that were worked out. */
public final class Library {
    private record Named(Kind kind, Key key) {}

    private final Map<Named, Resource> resources = new LinkedHashMap<>();
    private final Map<String, Key> applicationIds = new HashMap<>();
    private final Grouping<Named> namingGroups = new Grouping<>();
    private final Grouping<Named> namingApplications = new Grouping<>();
    private final Grouping<Key> workloads = new Grouping<>();
    private final Map<Key, Topology> topologies = new HashMap<>();

    public Optional<Resource> find(Kind kind, Key key) {
        return Optional.ofNullable(resources.get(new Named(kind, key)));
    }

    public Optional<Application> application(Key key) {
        return find(Kind.APPLICATION, key).map(Application.class::cast);
    }

    public Optional<Application> applicationWithId(String uid) {
        return Optional.ofNullable(applicationIds.get(uid)).flatMap(this::application);
    }

    public boolean hasApplications() {
        return !applicationIds.isEmpty();
    }

    public Collection<Resource> all() {
        return Collections.unmodifiableCollection(resources.values());
    }

    public Set<Key> workloadsOf(Key application) {
        return workloads.of(application);
    }

    public Set<Key> groupsNaming(Kind kind, Key key) {
        return namingGroups.of(new Named(kind, key));
    }

    /** Those that name it, or a group that holds it at any depth. */
    public Set<Key> applicationsUsing(Kind kind, Key key) {
        var users = new TreeSet<Key>();
        var seen = new HashSet<Key>();
        for (var open = new ArrayDeque<>(List.of(new Named(kind, key))); !open.isEmpty(); ) {
            Named next = open.remove();
            users.addAll(namingApplications.of(next));
            namingGroups.of(next).stream().filter(seen::add).forEach(group -> open.add(new Named(Kind.GROUP, group)));
        }
        return users;
    }

    /** It is worked out once, and again when the application or a definition that it uses has changed. */
    public Topology topologyOf(Application stored, Supplier<Topology> workOut) {
        return topologies.computeIfAbsent(stored.key(), key -> workOut.get());
    }

    @Nullable
    Resource put(Resource resource) {
        Resource before = resources.put(new Named(resource.kind(), resource.key()), resource);
        if (before != null
                && before.metadata().generation() == resource.metadata().generation()) return before;
        if (before != null) forget(before);
        if (resource instanceof Application) applicationIds.put(resource.uid(), resource.key());
        names(resource).forEach(named -> indexOf(resource).add(named, resource.key()));
        return before;
    }

    @Nullable
    Resource remove(Resource resource) {
        Resource before = resources.remove(new Named(resource.kind(), resource.key()));
        if (before != null) forget(before);
        return before;
    }

    void addPart(Workload workload) {
        if (workload.application() != null) workloads.add(workload.application(), workload.key());
    }

    void removePart(Workload workload) {
        if (workload.application() != null) workloads.remove(workload.application(), workload.key());
    }

    private void forget(Resource old) {
        names(old).forEach(named -> indexOf(old).remove(named, old.key()));
        if (old instanceof Application) {
            applicationIds.remove(old.uid());
            topologies.remove(old.key());
        } else {
            applicationsUsing(old.kind(), old.key()).forEach(topologies::remove);
        }
    }

    private Grouping<Named> indexOf(Resource resource) {
        return resource instanceof Application ? namingApplications : namingGroups;
    }

    private static Stream<Named> names(Resource resource) {
        String namespace = resource.metadata().namespace();
        if (resource instanceof Application application)
            return names(
                    namespace,
                    application.spec().components(),
                    application.spec().groups());
        if (!(resource instanceof Group group)) return Stream.empty();
        return Stream.concat(
                group.spec().components().stream().map(name -> new Named(Kind.COMPONENT, new Key(namespace, name))),
                group.spec().groups().stream().map(name -> new Named(Kind.GROUP, new Key(namespace, name))));
    }

    private static Stream<Named> names(String namespace, List<ComponentUse> components, List<GroupUse> groups) {
        return Stream.concat(
                components.stream()
                        .flatMap(use -> Stream.ofNullable(use.component()))
                        .map(name -> new Named(Kind.COMPONENT, new Key(namespace, name))),
                groups.stream()
                        .flatMap(use -> Stream.concat(
                                Stream.ofNullable(use.group())
                                        .map(name -> new Named(Kind.GROUP, new Key(namespace, name))),
                                names(namespace, use.components(), use.groups()))));
    }
}
