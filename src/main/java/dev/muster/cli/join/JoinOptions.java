package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.Assignments;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What its file does not say about a cluster. On a second join, what is not given stays as it is. */
public final class JoinOptions {
    @Option(names = "--region", paramLabel = "NAME", order = 10, description = "The cluster's region.")
    @Nullable
    String region;

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            order = 11,
            description = "A label of the cluster. Can be repeated.")
    Map<String, String> labels = new LinkedHashMap<>();

    @Option(names = "--price", paramLabel = "NUMBER", order = 12, description = "The price of one core for an hour.")
    @Nullable
    String price;

    @Option(
            names = "--pod-namespace",
            paramLabel = "NAME",
            order = 13,
            description = "The Kubernetes namespace in which instances run. Default: muster.")
    @Nullable
    String podNamespace;

    @Option(
            names = "--service-account",
            paramLabel = "NAME",
            order = 14,
            description = "The pods' service account. Default: none, so they get no token.")
    @Nullable
    String serviceAccount;

    @Option(
            names = "--storage-class",
            paramLabel = "NAME",
            order = 15,
            description = "The storage class of volumes. Default: the cluster's.")
    @Nullable
    String storageClass;

    @Option(
            names = "--public-service",
            paramLabel = "TYPE",
            order = 16,
            description = "How public ports are exposed: NodePort (the default) or LoadBalancer.")
    @Nullable
    String publicService;

    @Option(
            names = "--network",
            paramLabel = "NAME",
            order = 20,
            description = "The OpenStack network of machines. Default: the only one.")
    @Nullable
    String network;

    @Option(
            names = "--external-network",
            paramLabel = "NAME",
            order = 21,
            description = "Where floating IPs come from. Default: the only such network.")
    @Nullable
    String externalNetwork;

    @Option(
            names = "--ssh-key-name",
            paramLabel = "NAME",
            order = 22,
            description = "A key pair in the cloud, for every machine.")
    @Nullable
    String sshKeyName;

    @Option(
            names = "--security-group",
            paramLabel = "NAME",
            order = 23,
            description = "A security group of every machine. Can be repeated.")
    List<String> securityGroups = new ArrayList<>();

    @Option(names = "--zone", paramLabel = "NAME", order = 24, description = "The availability zone of machines.")
    @Nullable
    String zone;

    @Option(names = "--project-id", paramLabel = "ID", order = 25, description = "A project in place of the file's.")
    @Nullable
    String projectId;

    /** Throws {@link WrongUsage} if an option is for the other kind of file. */
    public void requireSuited(boolean cloud) {
        if (cloud
                && Stream.of(podNamespace, serviceAccount, storageClass, publicService)
                        .anyMatch(Objects::nonNull))
            throw new WrongUsage(
                    "--pod-namespace, --service-account, --storage-class and --public-service go with --kubeconfig.");
        if (!cloud
                && (!securityGroups.isEmpty()
                        || Stream.of(network, externalNetwork, sshKeyName, zone, projectId)
                                .anyMatch(Objects::nonNull)))
            throw new WrongUsage(
                    "--network, --external-network, --ssh-key-name, --security-group, --zone and --project-id go with --clouds.");
    }

    /** The cluster's document, with the options that were given. */
    Document appliedTo(Document cluster) {
        Document result = cluster;
        for (Map.Entry<String, String> label : labels.entrySet())
            result = set(result, label.getValue(), "metadata", "labels", label.getKey());
        result = set(result, region, "spec", "region");
        result = set(result, podNamespace, "spec", "kubernetes", "namespace");
        result = set(result, serviceAccount, "spec", "kubernetes", "serviceAccount");
        result = set(result, storageClass, "spec", "kubernetes", "storageClass");
        result = set(result, publicService, "spec", "kubernetes", "publicService");
        result = set(result, network, "spec", "cloud", "internalNetwork");
        result = set(result, externalNetwork, "spec", "cloud", "externalNetwork");
        result = set(result, sshKeyName, "spec", "cloud", "sshKeyName");
        result = set(result, zone, "spec", "cloud", "zone");
        result = set(result, projectId, "spec", "cloud", "projectId");
        if (!securityGroups.isEmpty()) {
            Document groups =
                    Document.of(securityGroups.stream().map(Document::of).toList());
            result = Assignments.set(result, List.of("spec", "cloud", "securityGroups"), groups);
        }
        if (price == null) return result;
        if (!price.matches("[0-9]{1,12}(\\.[0-9]{0,12})?|\\.[0-9]{1,12}"))
            throw new WrongUsage("--price must be a number such as 0.04, was \"" + price + "\".");
        Document number = Document.parse(new BigDecimal(price).toPlainString()).orElseThrow();
        return Assignments.set(result, List.of("spec", "price"), number);
    }

    /** Leaves the document as it is when there is no value. */
    static Document set(Document document, @Nullable String value, String... path) {
        return value == null ? document : Assignments.set(document, List.of(path), Document.of(value));
    }
}
