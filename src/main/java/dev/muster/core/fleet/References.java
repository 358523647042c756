package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Ownership;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys of resources, by what those name. What is named need not exist. */
final class References {
    final Grouping<Key> workloadsBySecret = new Grouping<>();
    final Grouping<Key> workloadsByNeighbour = new Grouping<>();
    final Grouping<Key> clustersByConfig = new Grouping<>();
    final Grouping<String> clustersByIdentity = new Grouping<>();
    final Map<Kind, Grouping<String>> byOwner = new EnumMap<>(Kind.class);

    void replace(@Nullable Resource before, @Nullable Resource after) {
        replaceOwner(before, after);
        if (before instanceof Workload was) {
            was.neighbours().forEach(named -> workloadsByNeighbour.remove(named, was.key()));
            was.secrets().forEach(named -> workloadsBySecret.remove(named, was.key()));
        }
        if (after instanceof Workload is) {
            is.neighbours().forEach(named -> workloadsByNeighbour.add(named, is.key()));
            is.secrets().forEach(named -> workloadsBySecret.add(named, is.key()));
        }
        if (before instanceof Cluster was) {
            if (was.providerConfig() != null) clustersByConfig.remove(was.providerConfig(), was.key());
            if (was.spec().provision() != null) clustersByConfig.remove(was.generatedConfig(), was.key());
            if (was.identity() != null) clustersByIdentity.remove(was.identity(), was.key());
        }
        if (after instanceof Cluster is) {
            if (is.providerConfig() != null) clustersByConfig.add(is.providerConfig(), is.key());
            if (is.spec().provision() != null) clustersByConfig.add(is.generatedConfig(), is.key());
            if (is.identity() != null) clustersByIdentity.add(is.identity(), is.key());
        }
    }

    private void replaceOwner(@Nullable Resource before, @Nullable Resource after) {
        String was = Ownership.ownerOf(before);
        String is = Ownership.ownerOf(after);
        if (Objects.equals(was, is)) return;
        Resource subject = Objects.requireNonNull(after != null ? after : before);
        Grouping<String> keys = byOwner.computeIfAbsent(subject.kind(), kind -> new Grouping<>());
        if (was != null) keys.remove(was, subject.key());
        if (is != null) keys.add(is, subject.key());
    }
}
