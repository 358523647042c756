package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * Where in a Kubernetes cluster the instances run.
 *
 * @param serviceAccount of the pods; without it, the namespace's default
 */
public record KubernetesSpec(
        @Default("muster") String namespace, @Nullable String serviceAccount) {
    public static final String PROVIDER = "kubernetes";
    public static final KubernetesSpec DEFAULT = new KubernetesSpec("muster", null);

    public KubernetesSpec {
        Require.that(
                namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"),
                "namespace",
                "must be at most 63 small letters, digits or '-', with no '-' at either end");
        Require.that(
                serviceAccount == null || serviceAccount.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?"),
                "serviceAccount",
                "must be small letters, digits, '.' or '-', and begin and end with a letter or digit");
    }
}
