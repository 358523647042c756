package dev.muster.core.access;

import dev.muster.core.Command;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Right;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who may speak for an instance. That depends on where it runs, which a request does not say. */
public final class Witnesses {
    private Witnesses() {}

    public static Optional<Problem> obstacle(Principal caller, Command command, @Nullable Resource subject) {
        if (!(subject instanceof Instance instance) || caller.administersAll()) return Optional.empty();
        Key cluster = instance.spec().clusterKey();
        if (caller.cluster() != null)
            return cluster.equals(caller.cluster())
                    ? Optional.empty()
                    : Optional.of(Problem.notFound(Kind.INSTANCE, instance.key()));
        // A false report of a stop would free room that is still in use, on a cluster that others share.
        return command instanceof Command.Report
                ? Right.SERVE_CLUSTER
                        .refusal(caller, cluster)
                        .map(refusal -> new Problem(
                                ErrorCode.FORBIDDEN,
                                "Only its cluster reports on instance %s. %s"
                                        .formatted(instance.key(), refusal.detail()),
                                "Use a token of that cluster."))
                : Optional.empty();
    }
}
