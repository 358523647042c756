package dev.muster.service.collector;

import dev.muster.bus.CollectorBus.Receipt;
import dev.muster.core.cluster.HealthTracker;
import dev.muster.core.member.Share;
import dev.muster.model.Health;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.provider.Polled;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.ProfileMessages;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the newest profile of each cluster, and has the clusters polled that need it.
 *
 * <p>The higher revision wins, also over a removal. Profiles without revisions, from a foreign controller, count in the
 * order of their arrival, and never replace a numbered one.
 */
final class ProfileCache {
    /** A profile is late by seconds at most, so the oldest removals can be forgotten. */
    static final int MOST_TOMBSTONES = 100_000;

    private static final int MOST_PROFILES = 1_000_000;

    private final String incarnation;
    private final Providers providers;
    private final BiFunction<Provider, Profile, Polled> links;
    private final Poller poller;
    private final Findings findings;
    private final Map<Key, Entry> entries = new HashMap<>();
    /** The revision of each removal, oldest first. */
    private final Map<Key, Long> tombstones = new LinkedHashMap<>();

    private Share share = Share.WHOLE;

    /** The obstacle says why the cluster cannot be polled, though it should be. */
    private record Entry(Profile profile, @Nullable String obstacle) {}

    ProfileCache(
            String incarnation,
            Providers providers,
            BiFunction<Provider, Profile, Polled> links,
            Poller poller,
            Findings findings) {
        this.incarnation = incarnation;
        this.providers = providers;
        this.links = links;
        this.poller = poller;
        this.findings = findings;
    }

    Receipt take(Profile profile) {
        Key key = profile.cluster().key();
        Entry held = entries.get(key);
        long newest = held != null ? held.profile().revision() : tombstones.getOrDefault(key, -1L);
        if (profile.revision() < newest || (held == null && profile.revision() == newest)) {
            // The sender's aim is met, so this is no refusal.
            return new Receipt(
                    true, "Nothing changed: the collector has revision %d of %s.".formatted(newest, key), incarnation);
        }
        if (profile.removed()) {
            if (held != null) drop(held.profile().cluster());
            if (profile.revision() != ProfileMessages.UNNUMBERED) bury(key, profile.revision());
        } else if (held != null && held.profile().equals(profile)) {
            recheck(held);
        } else if (held == null && entries.size() >= MOST_PROFILES) {
            return new Receipt(
                    false,
                    "The collector holds %d profiles, which is its limit. Unregister some.".formatted(MOST_PROFILES),
                    incarnation);
        } else {
            if (held != null && !continues(held.profile(), profile))
                drop(held.profile().cluster());
            tombstones.remove(key);
            hold(profile, poller::watch);
        }
        return new Receipt(true, "", incarnation);
    }

    /** Polls only these from now on. */
    void keepTo(Share latest) {
        if (latest.equals(share)) return;
        Share earlier = share;
        share = latest;
        for (Entry held : List.copyOf(entries.values())) {
            Ref cluster = held.profile().cluster();
            if (latest.has(cluster.uid()) == earlier.has(cluster.uid())) continue;
            release(cluster);
            hold(held.profile(), poller::adopt);
        }
    }

    /** Forgets all profiles, and leaves the clusters as they are. */
    void clear() {
        entries.values().forEach(entry -> release(entry.profile().cluster()));
        entries.clear();
        tombstones.clear();
    }

    void recheck(Ref cluster) {
        Entry entry = entries.get(cluster.key());
        if (entry != null && entry.profile().cluster().equals(cluster)) recheck(entry);
    }

    void recheckAll() {
        entries.values().forEach(this::recheck);
    }

    private void recheck(Entry entry) {
        poller.recheck(entry.profile().cluster().key());
        reportObstacle(entry);
    }

    private static boolean continues(Profile earlier, Profile later) {
        return earlier.cluster().equals(later.cluster()) && earlier.provider().equals(later.provider());
    }

    private void hold(Profile profile, BiConsumer<Ref, Polled> begin) {
        var entry = new Entry(profile, share.has(profile.cluster().uid()) ? watch(profile, begin) : null);
        entries.put(profile.cluster().key(), entry);
        reportObstacle(entry);
    }

    private void release(Ref cluster) {
        findings.withdraw(cluster);
        poller.release(cluster.key());
    }

    /** Gives the obstacle, if there is one. */
    private @Nullable String watch(Profile profile, BiConsumer<Ref, Polled> begin) {
        Optional<Provider> provider = providers.find(profile.provider());
        if (provider.isEmpty()) {
            return "The collector has no provider %s. It has: %s."
                    .formatted(
                            profile.provider(),
                            providers.all().stream().map(Provider::name).collect(Collectors.joining(", ")));
        }
        if (provider.get().selfReporting()) return null;
        try {
            begin.accept(profile.cluster(), links.apply(provider.get(), profile));
            return null;
        } catch (RuntimeException unusable) {
            poller.pause(profile.cluster().key());
            return "Provider %s cannot use its profile: %s".formatted(profile.provider(), unusable.getMessage());
        }
    }

    private void reportObstacle(Entry entry) {
        if (entry.obstacle() == null) return;
        findings.health(
                entry.profile().cluster(), new HealthTracker.Change(Health.State.UNWATCHABLE, entry.obstacle()));
    }

    private void drop(Ref cluster) {
        entries.remove(cluster.key());
        findings.withdraw(cluster);
        poller.drop(cluster.key());
    }

    private void bury(Key key, long revision) {
        tombstones.remove(key);
        tombstones.put(key, revision);
        if (tombstones.size() > MOST_TOMBSTONES)
            tombstones.remove(tombstones.keySet().iterator().next());
    }
}
