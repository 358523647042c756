package dev.muster.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the event feed. Revisions have no gaps.
 *
 * @param kind absent, like namespace, name and uid, when the event is about the fleet as a whole
 * @param actor whose request caused it, or {@link #MUSTER}
 */
public record Event(
        long revision,
        Instant time,
        EventType type,
        @Nullable Kind kind,
        @Nullable String namespace,
        @Nullable String name,
        @Nullable String uid,
        String actor,
        String message,
        @Default("{}") Data data) {
    public static final String MUSTER = "muster";

    /** The subject's state after the event, so that a watcher need not fetch it. */
    public record Data(
            @Nullable String phase,
            @Nullable Boolean ready,
            @Nullable String workload,
            @Nullable String cluster,
            @Nullable String clusterNamespace,
            @Nullable String part,
            List<String> workloads,
            List<String> aliases,
            List<String> hostNames) {
        public static final Data NONE = new Data(null, null, null, null, null);

        public Data(
                @Nullable String phase,
                @Nullable Boolean ready,
                @Nullable String workload,
                @Nullable String cluster,
                @Nullable String clusterNamespace) {
            this(phase, ready, workload, cluster, clusterNamespace, null, List.of(), List.of(), List.of());
        }

        /** Of an event about one part of an application. The phase is the part's. */
        public static Data ofPart(String phase, String part, @Nullable String workload) {
            return new Data(phase, null, workload, null, null, part, List.of(), List.of(), List.of());
        }
    }
}
