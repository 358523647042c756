package dev.muster.provider.vsphere;

import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** vCenter's inventory without its machines: what there is, what it is called, and what holds it. */
final class Tree {
    private static final int MOST_SHOWN = 10;
    private static final int DEEPEST = 100;
    private static final List<String> TYPES = List.of(
            "Folder",
            "Datacenter",
            "ComputeResource",
            "ClusterComputeResource",
            "HostSystem",
            "ResourcePool",
            "Datastore",
            "Network",
            "DistributedVirtualPortgroup",
            "OpaqueNetwork");

    private final Map<Moref, Entity> entities = new LinkedHashMap<>();

    private Tree(List<Entity> all) {
        all.forEach(entity -> entities.put(entity.ref(), entity));
    }

    static Future<Tree> read(Inventory inventory) {
        return inventory
                .list(
                        TYPES,
                        new Inventory.Wanted("ManagedEntity", "name", "parent"),
                        new Inventory.Wanted("Datacenter", "vmFolder"))
                .map(Tree::new);
    }

    List<Entity> all(String... types) {
        return entities.values().stream()
                .filter(entity -> entity.ref().is(types))
                .toList();
    }

    List<Entity> under(Entity holder, String... types) {
        return all(types).stream().filter(entity -> holds(holder.ref(), entity)).toList();
    }

    boolean holds(Moref holder, Entity entity) {
        return lineage(entity).stream().anyMatch(each -> each.ref().equals(holder));
    }

    Optional<Entity> get(Moref ref) {
        return Optional.ofNullable(entities.get(ref));
    }

    /** The entity, its parent, and so on. */
    List<Entity> lineage(Entity entity) {
        return Stream.iterate(
                        Optional.of(entity),
                        Optional::isPresent,
                        each -> each.flatMap(child -> child.link("parent")).flatMap(this::get))
                .limit(DEEPEST)
                .flatMap(Optional::stream)
                .toList();
    }

    /** Takes an id, a name, or the end of a path. */
    boolean isCalled(Entity entity, String name) {
        return entity.ref().id().equals(name)
                || path(entity).equals(name)
                || path(entity).endsWith("/" + name);
    }

    /** The one that is so called, or without a name the only one. Throws {@link CloudFault}, which names the field to correct. */
    Entity pick(List<Entity> candidates, @Nullable String name, String noun, String field) {
        List<Entity> found = candidates.stream()
                .filter(each -> name == null || isCalled(each, name))
                .toList();
        if (found.size() == 1) return found.get(0);
        String what = name == null ? noun : noun + " " + name;
        String message;
        if (!found.isEmpty())
            message = "vCenter has more than one %s. Set %s to one of: %s.".formatted(what, field, paths(found));
        else if (!candidates.isEmpty())
            message = "vCenter has no %s there. Set %s to one of: %s.".formatted(what, field, paths(candidates));
        else
            message = "vCenter shows this user no %s there. Check %s and the user's privileges.".formatted(what, field);
        throw CloudFault.invalid(message);
    }

    private String paths(List<Entity> some) {
        return some.stream().map(this::path).sorted().limit(MOST_SHOWN).collect(Collectors.joining(", "))
                + (some.size() > MOST_SHOWN ? " and more" : "");
    }

    private String path(Entity entity) {
        var path = new StringBuilder();
        for (Entity each : lineage(entity)) {
            // The root folder is no part of a path.
            if (each.link("parent").isPresent() || !each.ref().is("Folder")) path.insert(0, "/" + each.name());
        }
        return path.toString();
    }
}
