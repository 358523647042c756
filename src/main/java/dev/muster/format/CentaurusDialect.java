package dev.muster.format;

import dev.muster.model.Capitalized;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterReport;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Default;
import dev.muster.model.Manifest;
import dev.muster.model.Require;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The profile JSON and the YAML documents of the Centaurus Global Resource Scheduler. */
final class CentaurusDialect implements Dialect {
    private static final String GROUP = "globalscheduler.com/";
    private static final Set<String> LIVE = Set.of("", "created", "updated", "ready");

    @Capitalized
    private enum TheirKind {
        CLUSTER,
        ALLOCATION,
        SCHEDULER,
        DISPATCHER,
        DISTRIBUTOR
    }

    private record Wrapped(ClusterProfile clusterProfile) {}

    record ClusterProfile(
            @Default("") String clusterNamespace,
            String clusterName,
            CentaurusSpec clusterSpec,
            @Default("") String clusterStatus) {
        ClusterProfile {
            if (!clusterNamespace.isEmpty()) Require.name("clusterNamespace", clusterNamespace);
            Require.name("clusterName", clusterName);
        }
    }

    private record ClusterObject(CentaurusMeta metadata, CentaurusSpec spec) {}

    @Override
    public boolean recognizes(Node.Fields document) {
        if (document.find("apiversion") instanceof Node.Text version)
            return version.text().strip().toLowerCase(Locale.ROOT).startsWith(GROUP);
        return document.find("clusterprofile") != null
                || document.find("clusterspec") != null
                || document.find("clustername") != null;
    }

    @Override
    public List<Manifest> read(Node.Fields document, String namespace, Findings findings) {
        if (!(document.find("apiversion") instanceof Node.Text version)) return profile(document, namespace, findings);
        if (!version.text().strip().equalsIgnoreCase(GROUP + "v1"))
            findings.error(
                    version.place(), "apiVersion", "must be " + GROUP + "v1; was " + Wording.quoted(version.text()));
        TheirKind kind = kindOf(document, findings);
        if (kind == null) return List.of();
        Node.Fields body = document.copy();
        body.entries()
                .keySet()
                .removeIf(key -> List.of("apiversion", "kind", "status").contains(Wording.folded(key)));
        return switch (kind) {
            case CLUSTER ->
                convert(
                        body,
                        ClusterObject.class,
                        findings,
                        read -> cluster(read.metadata(), namespace, read.spec(), findings));
            case ALLOCATION ->
                convert(body, CentaurusAllocation.class, findings, read -> read.toWorkloads(namespace, findings));
            case SCHEDULER ->
                convert(
                        body,
                        CentaurusScheduler.class,
                        findings,
                        read -> Dialect.one(read.toScheduler(findings), findings));
            case DISPATCHER -> skip(body, kind, "Muster shares the clusters among dispatchers of its own", findings);
            case DISTRIBUTOR -> skip(body, kind, "Muster asks its schedulers itself", findings);
        };
    }

    private static @Nullable TheirKind kindOf(Node.Fields document, Findings findings) {
        Node kind = document.find("kind");
        if (kind != null)
            return (TheirKind) Codecs.of(TheirKind.class).readAt("kind", kind, Codec.Author.FOREIGN, findings);
        findings.error(document.place(), "kind", "is required; write Cluster, Allocation or Scheduler");
        return null;
    }

    private static <T> List<Manifest> convert(
            Node.Fields body, Class<T> type, Findings findings, Function<T, List<Manifest>> conversion) {
        T read = Codecs.read(body, type, Codec.Author.FOREIGN, findings);
        return read == null ? List.of() : conversion.apply(read);
    }

    private static List<Manifest> skip(Node.Fields body, TheirKind kind, String reason, Findings findings) {
        String name =
                body.find("metadata") instanceof Node.Fields metadata && metadata.find("name") instanceof Node.Text text
                        ? " " + Wording.quoted(text.text())
                        : "";
        findings.warn(Spelling.of(kind) + name, "is skipped: " + reason);
        return List.of();
    }

    private static List<Manifest> profile(Node.Fields document, String namespace, Findings findings) {
        return document.find("clusterprofile") == null
                ? convert(document, ClusterProfile.class, findings, read -> cluster(read, namespace, findings))
                : convert(
                        document, Wrapped.class, findings, read -> cluster(read.clusterProfile(), namespace, findings));
    }

    private static List<Manifest> cluster(ClusterProfile profile, String namespace, Findings findings) {
        if (!LIVE.contains(Wording.folded(profile.clusterStatus().strip())))
            findings.warn(
                    "clusterstatus",
                    Wording.quoted(profile.clusterStatus()) + " is ignored: applying a profile registers its cluster");
        var meta = new CentaurusMeta(profile.clusterName(), profile.clusterNamespace(), Map.of(), Map.of());
        return cluster(meta, namespace, profile.clusterSpec(), findings);
    }

    private static List<Manifest> cluster(CentaurusMeta meta, String namespace, CentaurusSpec spec, Findings findings) {
        findings.warn(
                "spec.provider",
                "is not part of this format, so it is " + ClusterReport.PROVIDER
                        + " unless providers.map says otherwise");
        return Dialect.one(
                new Cluster(meta.in(meta.namespaceOr(namespace)), spec.toSpec(), ClusterStatus.NEW), findings);
    }
}
