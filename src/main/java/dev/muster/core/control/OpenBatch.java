package dev.muster.core.control;

import dev.muster.core.Order;
import dev.muster.core.Reply;
import dev.muster.core.Writes;
import dev.muster.model.Event;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resource;
import dev.muster.model.Scheduler;
import dev.muster.model.Summary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers changes until they are taken for a commit. A resource that changes many times is written once. */
final class OpenBatch {
    private final Map<Writes.Removal, Writes.Saved> saved = new LinkedHashMap<>();
    /** With what is stored. */
    private final Map<Writes.Removal, Resource> removed = new LinkedHashMap<>();

    private final List<Event> events = new ArrayList<>();
    private final Map<Key, Profile> unregistrations = new LinkedHashMap<>();
    private final Set<Key> settled = new LinkedHashSet<>();
    private final List<Batch.Response> responses = new ArrayList<>();
    private final List<Profile> profiles = new ArrayList<>();
    private final Map<String, List<Order>> orders = new LinkedHashMap<>();
    private final Set<Ref> rechecks = new LinkedHashSet<>();

    int size() {
        return saved.size() + removed.size();
    }

    void save(@Nullable Resource before, Resource resource) {
        var row = new Writes.Removal(resource.kind(), resource.key());
        saved.compute(
                row,
                (key, earlier) -> new Writes.Saved(
                        resource, earlier != null ? earlier.stored() : before != null ? before : removed.remove(row)));
    }

    void remove(Resource before) {
        var row = new Writes.Removal(before.kind(), before.key());
        Writes.Saved earlier = saved.remove(row);
        Resource stored = earlier == null ? before : earlier.stored();
        if (stored != null) removed.put(row, stored);
    }

    void add(Event event) {
        events.add(event);
    }

    void unregister(Profile profile) {
        settled.remove(profile.cluster().key());
        unregistrations.put(profile.cluster().key(), profile);
        deliver(profile);
    }

    void settleUnregistration(Key cluster) {
        unregistrations.remove(cluster);
        settled.add(cluster);
    }

    void respond(long ticket, Outcome<Reply> reply) {
        responses.add(new Batch.Response(ticket, reply));
    }

    void deliver(Profile profile) {
        profiles.add(profile);
    }

    void order(String dispatcher, Order order) {
        orders.computeIfAbsent(dispatcher, name -> new ArrayList<>()).add(order);
    }

    void dropOrders(Set<String> dispatchers) {
        orders.keySet().removeAll(dispatchers);
    }

    void recheck(Ref cluster) {
        rechecks.add(cluster);
    }

    Batch close(Summary summary, Set<String> afresh, @Nullable List<Scheduler> schedulers) {
        var writes = new Writes(
                List.copyOf(saved.values()),
                List.copyOf(removed.keySet()),
                events,
                List.copyOf(unregistrations.values()),
                List.copyOf(settled),
                summary);
        return new Batch(
                writes, responses, new Batch.FollowUps(profiles, orders, afresh, List.copyOf(rechecks), schedulers));
    }
}
