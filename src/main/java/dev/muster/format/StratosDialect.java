package dev.muster.format;

import dev.muster.model.Manifest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The JSON files of Apache Stratos 4.1. They name neither a version nor a kind, so their keys tell what they are. */
final class StratosDialect implements Dialect {
    enum Sort {
        APPLICATION,
        CARTRIDGE,
        GROUP,
        AUTOSCALING_POLICY,
        DEPLOYMENT_POLICY,
        APPLICATION_POLICY,
        NETWORK_PARTITION,
        SIGN_UP,
        DOMAIN_MAPPINGS,
        KUBERNETES_CLUSTER
    }

    @Override
    public boolean recognizes(Node.Fields document) {
        return sortOf(document) != null;
    }

    /** For a document that comes alone, with no policies beside it. */
    @Override
    public List<Manifest> read(Node.Fields document, String namespace, Findings findings) {
        var files = new StratosFiles(namespace, findings);
        var manifests = new ArrayList<>(files.add(document));
        files.finish((application, manifest) -> manifests.add(manifest));
        return manifests;
    }

    static @Nullable Sort sortOf(Node.Fields document) {
        Set<String> keys =
                document.entries().keySet().stream().map(Wording::folded).collect(Collectors.toSet());
        if (!Collections.disjoint(keys, List.of("apiversion", "kind", "spec"))) return null;
        if (keys.contains("artifactrepositories")) return Sort.SIGN_UP;
        if (keys.contains("domainmappings")) return Sort.DOMAIN_MAPPINGS;
        if (keys.contains("kubernetesmaster")) return Sort.KUBERNETES_CLUSTER;
        if (keys.contains("applicationid") || document.find("components") instanceof Node.Fields)
            return Sort.APPLICATION;
        if (keys.contains("iaasprovider")
                || keys.contains("portmapping")
                || keys.containsAll(List.of("type", "category"))) return Sort.CARTRIDGE;
        if (keys.contains("cartridges") || keys.containsAll(List.of("name", "groups"))) return Sort.GROUP;
        if (keys.contains("loadthresholds")) return Sort.AUTOSCALING_POLICY;
        if (keys.contains("networkpartitions"))
            return keys.contains("algorithm") || holdsNames(document.find("networkpartitions"))
                    ? Sort.APPLICATION_POLICY
                    : Sort.DEPLOYMENT_POLICY;
        return keys.contains("partitions") ? Sort.NETWORK_PARTITION : null;
    }

    private static boolean holdsNames(@Nullable Node node) {
        return node instanceof Node.Text
                || (node instanceof Node.Items list && list.items().stream().anyMatch(Node.Text.class::isInstance));
    }
}
