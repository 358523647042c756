package dev.muster.model;

import java.util.List;

/** A part of a workload that not every cluster honours. One that does not declare it gets no instance that needs it. */
public enum Feature {
    SECRETS,
    FILES,
    VOLUMES,
    JOBS,
    /** Ports that are exposed to nobody, or to the public. */
    EXPOSE,
    /** A grace period of the workload's own. */
    GRACE;

    public static final List<Feature> ALL = List.of(values());

    public static List<String> spell(List<Feature> features) {
        return features.stream().map(Spelling::of).toList();
    }

    /** Words that this version does not know are left out. */
    public static List<Feature> among(List<String> words) {
        return words.isEmpty()
                ? List.of()
                : ALL.stream()
                        .filter(feature -> words.contains(Spelling.of(feature)))
                        .toList();
    }
}
