package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * Where in a Kubernetes cluster the instances run, and what they get there.
 *
 * @param serviceAccount of the pods; without it, the namespace's default
 * @param storageClass of new volumes; without it, the cluster's default
 * @param publicService the type of the Service for ports that are exposed to the public
 */
public record KubernetesSpec(
        @Default("muster") String namespace,
        @Nullable String serviceAccount,
        @Nullable String storageClass,
        @Default("NodePort") PublicService publicService) {
    public static final String PROVIDER = "kubernetes";
    public static final KubernetesSpec DEFAULT = new KubernetesSpec("muster", null, null, PublicService.NODE_PORT);

    @Capitalized
    public enum PublicService {
        NODE_PORT,
        LOAD_BALANCER
    }

    public KubernetesSpec {
        Require.that(
                namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"),
                "namespace",
                "must be at most 63 small letters, digits or '-', with no '-' at either end");
        requireObjectName("serviceAccount", serviceAccount);
        requireObjectName("storageClass", storageClass);
    }

    private static void requireObjectName(String field, @Nullable String name) {
        Require.that(
                name == null || name.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?"),
                field,
                "must be small letters, digits, '.' or '-', and begin and end with a letter or digit");
    }
}
