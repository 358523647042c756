package dev.muster.model;

import java.util.List;
import java.util.stream.Stream;

/** What clusters can have in common, and so fail by together: {@code region}, or {@code label:rack}. */
public record FailureDomain(String by) {
    public static final FailureDomain CLUSTER = new FailureDomain(Placement.BY_CLUSTER);

    public FailureDomain {
        if (by.startsWith(Placement.BY_LABEL)) Require.key("by", by.substring(Placement.BY_LABEL.length()));
        else
            Require.that(
                    Placement.LEVELS.contains(by),
                    "by",
                    "must be one of %s, or label:KEY; was %s"
                            .formatted(String.join(", ", Placement.LEVELS), Require.quoted(by)));
    }

    /** Muster does not know which nodes are in which zone, so a cluster falls with each of its zones. */
    public List<String> valuesOf(Cluster cluster) {
        ClusterSpec spec = cluster.spec();
        if (by.equals("zone")) return spec.zones();
        String value = switch (by) {
            case Placement.BY_CLUSTER ->
                cluster.metadata().namespace() + "/" + cluster.metadata().name();
            case "region" -> spec.region();
            case "country" -> spec.location() == null ? null : spec.location().country();
            case "operator" -> spec.operator();
            case "provider" -> spec.provider();
            default -> cluster.metadata().labels().get(by.substring(Placement.BY_LABEL.length()));
        };
        return Stream.ofNullable(value).toList();
    }
}
