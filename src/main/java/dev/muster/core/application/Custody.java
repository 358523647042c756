package dev.muster.core.application;

import dev.muster.core.Command;
import dev.muster.core.fleet.Fleet;
import dev.muster.model.Application;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps users' commands off the workloads and the Secret that an application looks after. */
public final class Custody {
    private Custody() {}

    /** A rollout of a part may be paused and undone, and its instances handled, like any other. */
    public static Optional<Problem> obstacle(Fleet fleet, Command.Targeted command, @Nullable Resource current) {
        if (!fleet.library().hasApplications()
                || command instanceof Command.PauseRollout
                || command instanceof Command.UndoRollout) return Optional.empty();
        if (command instanceof Command.Put put && current != null && isUnchanged(put.resource(), current))
            return Optional.empty();
        if (command.kind() == Kind.SECRET)
            return ownerOfSecret(fleet, command.key()).map(owner -> owned(command, owner));
        if (command.kind() != Kind.WORKLOAD) return Optional.empty();
        // Its application has let go of it, and may be waiting for a cluster that is gone.
        if (command instanceof Command.Delete
                && current instanceof Workload leaving
                && leaving.status().deleting()) return Optional.empty();
        Optional<Key> owner = current instanceof Workload workload
                ? Optional.ofNullable(workload.application())
                : reservedBy(fleet, command.key());
        return owner.map(application -> owned(command, application))
                .or(() -> command instanceof Command.Put put
                        ? borrowedKey(fleet, (Workload) put.resource())
                        : Optional.empty());
    }

    private static boolean isUnchanged(Resource wanted, Resource current) {
        return wanted.spec().equals(current.spec()) && wanted.metadata().sameLabelsAndAnnotations(current.metadata());
    }

    /** Not even its own parts may name it: they would be rolled whenever one of them publishes. */
    static Optional<Problem> borrowedKey(Fleet fleet, Workload workload) {
        return workload.spec().run().secretKeys().stream()
                .flatMap(key -> ownerOfSecret(fleet, new Key(workload.metadata().namespace(), key.name())).stream())
                .findFirst()
                .map(owner -> Problem.invalid(
                        "spec.run",
                        "uses the Secret of application " + owner.name() + ", which no run may name",
                        "A component of that application reads the values from the metadata service."));
    }

    private static Optional<Key> ownerOfSecret(Fleet fleet, Key secret) {
        return reservedBy(fleet, secret)
                .filter(application -> Application.secretOf(application).equals(secret));
    }

    /** A group may need any name that begins with its application's and a dot. */
    private static Optional<Key> reservedBy(Fleet fleet, Key key) {
        for (int dot = key.name().lastIndexOf('.'); dot > 0; dot = key.name().lastIndexOf('.', dot - 1)) {
            var application = new Key(key.namespace(), key.name().substring(0, dot));
            if (fleet.library().application(application).isPresent()) return Optional.of(application);
        }
        return Optional.empty();
    }

    private static Problem owned(Command.Targeted command, Key application) {
        return new Problem(
                ErrorCode.CONFLICT,
                "%s %s belongs to application %s."
                        .formatted(Spelling.of(command.kind()), command.key(), application.name()),
                "Change or delete the application instead, or use a name that does not begin with \"%s.\"."
                        .formatted(application.name()));
    }
}
