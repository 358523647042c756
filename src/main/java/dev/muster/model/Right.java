package dev.muster.model;

import static dev.muster.model.Role.ADMIN;
import static dev.muster.model.Role.CLUSTER;
import static dev.muster.model.Role.COLLECTOR;
import static dev.muster.model.Role.OPERATOR;
import static dev.muster.model.Role.SCHEDULER;
import static dev.muster.model.Role.VIEWER;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an operation needs. It is judged by the request alone, so a refusal says nothing of what exists. */
public enum Right {
    IDENTIFY(Extent.NAMESPACE, Role.values()),

    VIEW(Extent.NAMESPACE, VIEWER, OPERATOR, ADMIN),
    /** A namespace's own resource, which goes by its name. */
    VIEW_QUOTA(Extent.NAMESPACE, VIEWER, OPERATOR, ADMIN),
    VIEW_CLUSTER(Extent.CLUSTER, VIEWER, OPERATOR, ADMIN, COLLECTOR, SCHEDULER, CLUSTER),
    /** Instances, workloads and events. A cluster's token is shown only its {@link Purview}. */
    VIEW_WORK(Extent.NAMESPACE, VIEWER, OPERATOR, ADMIN, CLUSTER),
    VIEW_SCHEDULER(Extent.FLEET, VIEWER, OPERATOR, ADMIN, SCHEDULER),
    VIEW_FLEET(Extent.FLEET, VIEWER, OPERATOR, ADMIN),

    OPERATE(Extent.NAMESPACE, OPERATOR, ADMIN),
    ADMINISTER(Extent.NAMESPACE, ADMIN),
    ADMINISTER_FLEET(Extent.FLEET, ADMIN),

    /** For these two, the controller also holds a cluster's token to the instances of that cluster. */
    MEASURE_INSTANCE(Extent.NAMESPACE, OPERATOR, ADMIN, CLUSTER),
    REPORT_INSTANCE(Extent.NAMESPACE, ADMIN, CLUSTER),

    SERVE_CLUSTER(Extent.CLUSTER, ADMIN, CLUSTER),
    REPORT_HEALTH(Extent.CLUSTER, ADMIN, COLLECTOR, CLUSTER),
    COLLECT(Extent.FLEET, ADMIN, COLLECTOR),
    /** A scheduler's token has it for the scheduler of its own name. */
    ENROL_SCHEDULER(Extent.FLEET, ADMIN, SCHEDULER),
    /** To get a certificate: the first, or the next. */
    JOIN(Extent.CLUSTER, Role.JOIN, CLUSTER);

    /** What a token must cover, beside having one of the roles. */
    private enum Extent {
        NAMESPACE,
        /** The cluster's namespace, or for the roles of one cluster that very one. */
        CLUSTER,
        FLEET
    }

    private final Extent extent;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
    private final List<Role> roles;

    Right(Extent extent, Role... roles) {
        this.extent = extent;
        this.roles = List.of(roles);
    }

    public static Right toRead(Kind kind) {
        return switch (kind) {
            case TOKEN -> ADMINISTER_FLEET;
            case NAMESPACE -> VIEW_QUOTA;
            case SCHEDULER -> VIEW_SCHEDULER;
            case CLUSTER -> VIEW_CLUSTER;
            case WORKLOAD, INSTANCE -> VIEW_WORK;
            case PROVIDER_CONFIG, SECRET, COMPONENT, GROUP, APPLICATION, VOLUME -> VIEW;
        };
    }

    public static Right toWrite(Kind kind) {
        return switch (kind) {
            case TOKEN, NAMESPACE -> ADMINISTER_FLEET;
            case SCHEDULER -> ENROL_SCHEDULER;
            case CLUSTER, PROVIDER_CONFIG -> ADMINISTER;
            case SECRET, COMPONENT, GROUP, WORKLOAD, APPLICATION, VOLUME, INSTANCE -> OPERATE;
        };
    }

    /** As far as it can be told before the request's subject is known. */
    public Optional<Problem> refusal(Principal caller) {
        return refusal(caller, null, null);
    }

    public Optional<Problem> refusal(Principal caller, Key subject) {
        return refusal(caller, subject.namespace(), subject.name());
    }

    /** A request that names no namespace is not refused for that: its answer is narrowed to the caller's {@link Purview}. */
    public Optional<Problem> refusal(Principal caller, @Nullable String namespace, @Nullable String name) {
        if (!roles.contains(caller.role()))
            return forbid(caller, "has the role %s, and this takes %s".formatted(Spelling.of(caller.role()), needed()));
        Key own = caller.cluster();
        if (own != null) {
            boolean another = (namespace != null && !namespace.equals(own.namespace()))
                    || (name != null && !name.equals(own.name()));
            return extent == Extent.CLUSTER && another
                    ? forbid(caller, "is only for cluster %s in namespace %s".formatted(own.name(), own.namespace()))
                    : Optional.empty();
        }
        if (caller.role() == SCHEDULER && this == ENROL_SCHEDULER && name != null && !name.equals(caller.name()))
            return forbid(caller, "may change only the scheduler of its own name");
        if (caller.hasEveryNamespace()) return Optional.empty();
        if (extent == Extent.FLEET) return forbid(caller, isOnlyFor(caller) + ", and this concerns the whole fleet");
        String home = this == VIEW_QUOTA ? name : namespace;
        return home == null || caller.has(home) ? Optional.empty() : forbid(caller, isOnlyFor(caller));
    }

    private String needed() {
        return roles.stream()
                .map(Spelling::of)
                .collect(Collectors.joining(", "))
                .replaceFirst(", (\\w+)$", " or $1");
    }

    private static String isOnlyFor(Principal caller) {
        List<String> own = caller.namespaces();
        return "is only for "
                + (own.size() == 1
                        ? "namespace " + own.get(0)
                        : own.size() <= 5 ? "namespaces " + String.join(", ", own) : own.size() + " namespaces");
    }

    private static Optional<Problem> forbid(Principal caller, String why) {
        return Optional.of(new Problem(
                ErrorCode.FORBIDDEN,
                "Token %s %s.".formatted(caller.name(), why),
                "Keep to what `muster token whoami` shows, or ask an administrator for another token."));
    }
}
