package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.WrongUsage;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a kubeconfig does not say about a cluster. On a second join, what is not given stays as it is. */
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
        if (price == null) return result;
        if (!price.matches("[0-9]{1,12}(\\.[0-9]{0,12})?|\\.[0-9]{1,12}"))
            throw new WrongUsage("--price must be a number such as 0.04, was \"" + price + "\".");
        Document number = Document.parse(new BigDecimal(price).toPlainString()).orElseThrow();
        return result.with("spec", result.get("spec").with("price", number));
    }

    /** Leaves the document as it is when there is no value. */
    static Document set(Document document, @Nullable String value, String... path) {
        if (value == null) return document;
        if (path.length == 0) return Document.of(value);
        Document inner = document.fields().getOrDefault(path[0], Document.EMPTY);
        return document.with(path[0], set(inner, value, Arrays.copyOfRange(path, 1, path.length)));
    }
}
