package dev.muster.core.cluster;

import dev.muster.core.fleet.Fleet;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Credentials;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Resource;
import java.util.Objects;
import java.util.Optional;

/**
 * Refuses a write that reaches beyond the writer's namespaces: to the server's own machine, or to another namespace's work.
 * It judges the resource as it would be stored, so it holds whatever the route or the format.
 */
public final class Overreach {
    private Overreach() {}

    public static Optional<Problem> obstacle(Fleet fleet, Principal principal, Resource wanted) {
        if (principal.administersAll()) return Optional.empty();
        if (wanted instanceof ProviderConfig config) return ofConfig(fleet, config);
        return wanted instanceof Cluster cluster
                ? ofSharing(fleet, principal, cluster).or(() -> ofCluster(fleet, cluster))
                : Optional.empty();
    }

    /** A guest's instances are placed there unasked, and take their secrets along. So the guest's side must agree. */
    private static Optional<Problem> ofSharing(Fleet fleet, Principal principal, Cluster wanted) {
        if (wanted.spec().sharedWith().isEmpty()) return Optional.empty();
        Cluster current = fleet.cluster(wanted.key()).orElse(null);
        return wanted.spec().sharedWith().stream()
                .filter(guest -> !principal.has(guest) && (current == null || !current.isOpenTo(guest)))
                .findFirst()
                .map(guest -> new Problem(
                        ErrorCode.FORBIDDEN,
                        "Cluster %s would be given the instances and secrets of %s, which token %s does not administer."
                                .formatted(
                                        wanted.key(),
                                        guest.equals(ClusterSpec.EVERY_NAMESPACE)
                                                ? "all namespaces"
                                                : "namespace " + guest,
                                        principal.name()),
                        "Have an administrator of both sides add that to spec.sharedWith."));
    }

    /** The program is given the other settings for Kubernetes too, so none of them may change beside it. */
    private static Optional<Problem> ofConfig(Fleet fleet, ProviderConfig wanted) {
        Credentials stored =
                fleet.providerConfig(wanted.key()).map(ProviderConfig::spec).orElse(null);
        Credentials spec = stored == null ? wanted.spec() : wanted.spec().completedFrom(stored);
        if (runsProgram(spec) && (stored == null || !Objects.equals(spec.kubernetes(), stored.kubernetes())))
            return forbidden(
                    "ProviderConfig %s has spec.kubernetes.exec, which runs a program on the server's machine."
                            .formatted(wanted.key()),
                    "Sign in with a token or a client certificate, or have such an administrator apply it.");
        if (spec.custom() != null && (stored == null || !spec.custom().equals(stored.custom())))
            return forbidden(
                    "ProviderConfig %s has spec.custom, which its provider may take for programs or files on the server's machine."
                            .formatted(wanted.key()),
                    "Have such an administrator apply it.");
        return Optional.empty();
    }

    /** The program is told the cluster's address, and what it prints is sent there. */
    private static Optional<Problem> ofCluster(Fleet fleet, Cluster wanted) {
        Key config = wanted.providerConfig();
        if (config == null
                || fleet.providerConfig(config)
                        .filter(found -> runsProgram(found.spec()))
                        .isEmpty()) return Optional.empty();
        boolean asBefore = fleet.cluster(wanted.key())
                .filter(current -> config.equals(current.providerConfig())
                        && current.spec().provider().equals(wanted.spec().provider())
                        && Objects.equals(
                                current.spec().address(), wanted.spec().address()))
                .isPresent();
        if (asBefore) return Optional.empty();
        return forbidden(
                "Cluster %s would give a new address to the program that ProviderConfig %s runs on the server's machine."
                        .formatted(wanted.key(), config.name()),
                "Use credentials without exec, or have such an administrator apply the cluster.");
    }

    private static boolean runsProgram(Credentials credentials) {
        return credentials.kubernetes() != null && credentials.kubernetes().exec() != null;
    }

    private static Optional<Problem> forbidden(String cause, String remedy) {
        return Optional.of(new Problem(
                ErrorCode.FORBIDDEN, cause + " Only an administrator of all namespaces may set that.", remedy));
    }
}
