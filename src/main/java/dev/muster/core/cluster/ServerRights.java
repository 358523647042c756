package dev.muster.core.cluster;

import dev.muster.core.fleet.Fleet;
import dev.muster.model.Cluster;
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
 * Keeps what acts on the server's own machine for the administrators of all namespaces. It judges the resource as it
 * would be stored, so it holds whatever the route or the format.
 */
public final class ServerRights {
    private ServerRights() {}

    public static Optional<Problem> obstacle(Fleet fleet, Principal principal, Resource wanted) {
        if (principal.administersAll()) return Optional.empty();
        if (wanted instanceof ProviderConfig config) return ofConfig(fleet, config);
        return wanted instanceof Cluster cluster ? ofCluster(fleet, cluster) : Optional.empty();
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
