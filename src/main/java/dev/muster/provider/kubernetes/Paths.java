package dev.muster.provider.kubernetes;

/** Where things are in the API, for a cluster whose instances run in this namespace. */
record Paths(String namespace) {
    static final String NAMESPACES = "/api/v1/namespaces";
    static final String NODES = "/api/v1/nodes";
    static final String ALL_PODS = "/api/v1/pods";
    static final String ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";

    String pods() {
        return NAMESPACES + "/" + namespace + "/pods";
    }

    String sets() {
        return "/apis/apps/v1/namespaces/" + namespace + "/replicasets";
    }

    String set(String name) {
        return sets() + "/" + name;
    }

    String secrets() {
        return NAMESPACES + "/" + namespace + "/secrets";
    }

    String services() {
        return NAMESPACES + "/" + namespace + "/services";
    }

    String claims() {
        return NAMESPACES + "/" + namespace + "/persistentvolumeclaims";
    }

    String jobs() {
        return "/apis/batch/v1/namespaces/" + namespace + "/jobs";
    }

    String job(String name) {
        return jobs() + "/" + name;
    }

    String leases() {
        return "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases";
    }

    String metrics() {
        return "/apis/metrics.k8s.io/v1beta1/namespaces/" + namespace + "/pods";
    }
}
