package dev.muster.format;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Default;
import dev.muster.model.Metadata;
import dev.muster.model.Require;
import dev.muster.model.Resource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The profile JSON and the Cluster YAML of the Centaurus Global Resource Scheduler. */
final class CentaurusDialect implements Dialect {
    private static final String GROUP = "globalscheduler.com/";
    private static final Set<String> LIVE = Set.of("", "created", "updated", "ready");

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

    private record ClusterObject(ObjectMeta metadata, CentaurusSpec spec) {}

    private record ObjectMeta(
            String name, @Default("") String namespace, Map<String, String> labels, Map<String, String> annotations) {
        ObjectMeta {
            Require.name("name", name);
            if (!namespace.isEmpty()) Require.name("namespace", namespace);
            Require.labels("labels", labels);
        }
    }

    @Override
    public boolean recognizes(Node.Fields document) {
        if (document.find("apiversion") instanceof Node.Text version)
            return version.text().strip().toLowerCase(Locale.ROOT).startsWith(GROUP);
        return document.find("clusterprofile") != null
                || document.find("clusterspec") != null
                || document.find("clustername") != null;
    }

    @Override
    public List<Resource> read(Node.Fields document, String namespace, Findings findings) {
        Cluster cluster = document.find("apiversion") instanceof Node.Text version
                ? object(document, version, namespace, findings)
                : profile(document, namespace, findings);
        if (cluster == null) return List.of();
        findings.warn(
                "spec.provider",
                "is not part of this format, so it is " + CentaurusSpec.PROVIDER
                        + " unless providers.map says otherwise");
        return List.of(cluster);
    }

    private static @Nullable Cluster object(
            Node.Fields document, Node.Text version, String namespace, Findings findings) {
        if (!version.text().strip().equalsIgnoreCase(GROUP + "v1"))
            findings.error(
                    version.place(), "apiVersion", "must be " + GROUP + "v1; was " + Wording.quoted(version.text()));
        Node kind = document.find("kind");
        if (!(kind instanceof Node.Text text
                && Wording.folded(text.text().strip()).equals("cluster"))) {
            findings.error(
                    (kind == null ? document : kind).place(),
                    "kind",
                    "must be Cluster, the only kind of " + GROUP + "v1 that Muster reads");
            return null;
        }
        Node.Fields body = document.copy();
        body.entries()
                .keySet()
                .removeIf(key -> List.of("apiversion", "kind", "status").contains(Wording.folded(key)));
        ClusterObject read = Codecs.read(body, ClusterObject.class, Codec.Author.FOREIGN, findings);
        return read == null ? null : cluster(read.metadata(), namespace, read.spec());
    }

    private static @Nullable Cluster profile(Node.Fields document, String namespace, Findings findings) {
        ClusterProfile profile;
        if (document.find("clusterprofile") == null)
            profile = Codecs.read(document, ClusterProfile.class, Codec.Author.FOREIGN, findings);
        else {
            Wrapped wrapped = Codecs.read(document, Wrapped.class, Codec.Author.FOREIGN, findings);
            profile = wrapped == null ? null : wrapped.clusterProfile();
        }
        if (profile == null) return null;
        if (!LIVE.contains(Wording.folded(profile.clusterStatus().strip())))
            findings.warn(
                    "clusterstatus",
                    Wording.quoted(profile.clusterStatus()) + " is ignored: applying a profile registers its cluster");
        return cluster(
                new ObjectMeta(profile.clusterName(), profile.clusterNamespace(), Map.of(), Map.of()),
                namespace,
                profile.clusterSpec());
    }

    private static Cluster cluster(ObjectMeta meta, String namespace, CentaurusSpec spec) {
        var metadata = new Metadata(
                meta.name(),
                meta.namespace().isEmpty() ? namespace : meta.namespace(),
                meta.labels(),
                meta.annotations(),
                "",
                0,
                0,
                null);
        return new Cluster(metadata, spec.toSpec(), ClusterStatus.NEW);
    }
}
