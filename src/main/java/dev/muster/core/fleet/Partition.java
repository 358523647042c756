package dev.muster.core.fleet;

import dev.muster.core.placement.Geography;
import dev.muster.model.Cluster;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shares clusters between owners, evenly and by geography. Clusters are laid along a line on which neighbours on the map
 * are neighbours, and each owner has a few stretches of it. A new cluster goes to the owner of its stretch; when the
 * shares drift apart, or the owners change, only the surplus changes hands.
 */
final class Partition {
    /** How far the largest share may run ahead of the smallest, as a part of an even share, before they are evened. */
    private static final double SLACK = 0.05;

    private static final int NOBODY = -1;

    private final Function<Cluster, @Nullable String> home;
    private final Function<Cluster, @Nullable String> pin;
    private final Map<String, Integer> sizes = new HashMap<>();
    private final Map<String, Integer> unpinnedSizes = new HashMap<>();
    private final TreeMap<String, String> stretches = new TreeMap<>();
    private List<String> owners = List.of();
    private boolean ownersChanged;

    /** A cluster without a home takes no part. */
    Partition(Function<Cluster, @Nullable String> home, Function<Cluster, @Nullable String> pin) {
        this.home = home;
        this.pin = pin;
    }

    List<String> owners() {
        return owners;
    }

    int size(String owner) {
        return sizes.getOrDefault(owner, 0);
    }

    /** There must be at least one. */
    void setOwners(List<String> names) {
        ownersChanged |= !names.equals(owners);
        owners = List.copyOf(names);
    }

    String homeFor(Cluster cluster) {
        if (owners.size() == 1) return owners.get(0);
        if (isPinned(cluster)) return Objects.requireNonNull(pin.apply(cluster));
        String current = home.apply(cluster);
        if (current != null && owners.contains(current)) return current;
        Map.Entry<String, String> stretch = stretches.floorEntry(Geography.sortKey(cluster));
        return stretch != null && owners.contains(stretch.getValue()) ? stretch.getValue() : owners.get(0);
    }

    void track(@Nullable Cluster before, @Nullable Cluster after) {
        if (before != null) count(before, -1);
        if (after != null) count(after, 1);
    }

    boolean isUneven() {
        if (ownersChanged || owners.size() == 1) return ownersChanged;
        var shares = owners.stream()
                .mapToInt(owner -> unpinnedSizes.getOrDefault(owner, 0))
                .summaryStatistics();
        return shares.getMax() - shares.getMin() > Math.max(1, SLACK * shares.getAverage());
    }

    /** The new home of each cluster that moves, by uid. This is the one pass over all clusters, and it is rare. */
    Map<String, String> even(Collection<Cluster> clusters) {
        ownersChanged = false;
        sizes.clear();
        unpinnedSizes.clear();
        var moves = new LinkedHashMap<String, String>();
        var line = new TreeMap<String, Cluster>();
        for (Cluster cluster : clusters) {
            if (home.apply(cluster) == null) continue;
            count(cluster, 1);
            if (owners.size() > 1 && !isPinned(cluster)) line.put(Geography.sortKey(cluster), cluster);
            else if (!homeFor(cluster).equals(home.apply(cluster))) moves.put(cluster.uid(), homeFor(cluster));
        }
        int[] ownerAt = line.values().stream()
                .mapToInt(cluster -> owners.indexOf(home.apply(cluster)))
                .toArray();
        new Evening(ownerAt, owners.size()).run();
        stretches.clear();
        int at = 0;
        for (Map.Entry<String, Cluster> entry : line.entrySet()) {
            String owner = owners.get(ownerAt[at]);
            if (at == 0 || ownerAt[at - 1] != ownerAt[at]) stretches.put(at == 0 ? "" : entry.getKey(), owner);
            if (!owner.equals(home.apply(entry.getValue())))
                moves.put(entry.getValue().uid(), owner);
            at++;
        }
        return moves;
    }

    private boolean isPinned(Cluster cluster) {
        String wanted = pin.apply(cluster);
        return wanted != null && owners.contains(wanted);
    }

    private void count(Cluster cluster, int change) {
        String owner = home.apply(cluster);
        if (owner == null) return;
        sizes.merge(owner, change, Integer::sum);
        if (!isPinned(cluster)) unpinnedSizes.merge(owner, change, Integer::sum);
    }

    /** Owners that lack clusters grow their stretches into those of owners with too many, and begin new ones if they must. */
    private static final class Evening {
        private final int[] ownerAt;
        private final int[] lacking;

        Evening(int[] ownerAt, int owners) {
            this.ownerAt = ownerAt;
            int[] have = new int[owners];
            Arrays.stream(ownerAt).filter(owner -> owner != NOBODY).forEach(owner -> have[owner]++);
            // The remainder stays with the largest, so that it need not move.
            List<Integer> largestFirst = IntStream.range(0, owners)
                    .boxed()
                    .sorted(Comparator.comparingInt(owner -> -have[owner]))
                    .toList();
            lacking = new int[owners];
            for (int rank = 0; rank < owners; rank++) {
                int owner = largestFirst.get(rank);
                lacking[owner] = ownerAt.length / owners + (rank < ownerAt.length % owners ? 1 : 0) - have[owner];
            }
        }

        void run() {
            while (true) {
                for (int at = 1; at < ownerAt.length; at++) grow(ownerAt[at - 1], at);
                for (int at = ownerAt.length - 2; at >= 0; at--) grow(ownerAt[at + 1], at);
                OptionalInt needy = IntStream.range(0, lacking.length)
                        .filter(owner -> lacking[owner] > 0)
                        .findFirst();
                if (needy.isEmpty()) return;
                grow(needy.getAsInt(), seed());
            }
        }

        /** Where two givers meet, one stretch can take from both. */
        private int seed() {
            int last = 0;
            for (int at = 0; at < ownerAt.length; at++) {
                if (!isSpare(at)) continue;
                if (at > 0 && isSpare(at - 1) && ownerAt[at - 1] != ownerAt[at]) return at;
                last = at;
            }
            return last;
        }

        private void grow(int owner, int at) {
            if (owner == NOBODY || lacking[owner] <= 0 || !isSpare(at)) return;
            if (ownerAt[at] != NOBODY) lacking[ownerAt[at]]++;
            lacking[owner]--;
            ownerAt[at] = owner;
        }

        private boolean isSpare(int at) {
            return ownerAt[at] == NOBODY || lacking[ownerAt[at]] < 0;
        }
    }
}
