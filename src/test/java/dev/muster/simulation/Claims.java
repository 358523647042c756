package dev.muster.simulation;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Resource;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import dev.muster.simulation.check.Receipts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What a user who sends a command expects to find stored, once it is acknowledged. */
final class Claims {
    private static final String WRITE = "write";

    private Claims() {}

    /** Marks a document, so that it can be told from every other. */
    static Resource numbered(Resource document, int number) {
        Metadata metadata = document.metadata();
        return document.withMetadata(new Metadata(
                metadata.name(), metadata.namespace(), metadata.labels(), Map.of(WRITE, "w" + number), "", 0, 0, null));
    }

    static List<Receipts.Claim> of(Command command) {
        if (!(command instanceof Command.Targeted target)) return List.of();
        if (command instanceof Command.Put put) return of(target, put.resource());
        if (command instanceof Command.Scale scale) return List.of(replicas(target, scale.replicas()));
        if (command instanceof Command.UndoRollout) return List.of(allows(target, "run"));
        if (command instanceof Command.SetCordon cordon && cordon.node() == null) {
            boolean lifted = cordon.step() == Command.SetCordon.Step.UNCORDON;
            Receipts.Claim claim = whileThere(
                    target,
                    "cordon",
                    stored -> ((Cluster) stored).status().cordons().stream().anyMatch(each -> each.node() == null)
                            != lifted);
            return switch (cordon.step()) {
                case CORDON, DRAIN -> List.of(claim);
                // These two call off a deletion.
                case UNCORDON -> List.of(claim, allows(target, "document"));
                case CANCEL_DRAIN -> List.of(allows(target, "cordon"), allows(target, "document"));
            };
        }
        // An instance or a part of an application may be made again under its name.
        if (command instanceof Command.Delete
                && target.kind() != Kind.INSTANCE
                && !target.key().name().contains("."))
            return List.of(whileThere(target, "document", Claims::isDeleting), allows(target, "cordon"));
        return List.of();
    }

    /** A change to something that is being deleted does not keep it. */
    static List<Receipts.Claim> warnedOf(Reply reply) {
        Resource shown = reply.resource();
        return isDeleting(shown)
                ? List.of(new Receipts.Claim(
                        new Receipts.Aspect(shown.kind(), shown.key(), "document"), false, Optional::isEmpty))
                : List.of();
    }

    private static List<Receipts.Claim> of(Command.Targeted put, Resource sent) {
        var claims = new ArrayList<Receipts.Claim>();
        String number = sent.metadata().annotations().get(WRITE);
        claims.add(new Receipts.Claim(
                aspect(put, "document"),
                true,
                stored -> stored.filter(found ->
                                number.equals(found.metadata().annotations().get(WRITE)))
                        .isPresent()));
        if (sent instanceof Workload workload) {
            claims.add(replicas(put, workload.spec().replicas()));
            claims.add(whileThere(
                    put,
                    "run",
                    stored -> ((Workload) stored)
                            .spec()
                            .run()
                            .equals(workload.spec().run())));
        } else if (sent instanceof Cluster cluster) {
            claims.add(
                    whileThere(put, "spec", stored -> ((Cluster) stored).spec().equals(cluster.spec())));
            claims.add(allows(put, "cordon"));
        } else if (sent instanceof Application application) {
            claims.add(whileThere(
                    put,
                    "components",
                    stored -> ((Application) stored)
                            .spec()
                            .components()
                            .equals(application.spec().components())));
        }
        return claims;
    }

    private static Receipts.Claim replicas(Command.Targeted target, int replicas) {
        return whileThere(
                target, "replicas", stored -> ((Workload) stored).spec().replicas() == replicas);
    }

    private static Receipts.Claim whileThere(Command.Targeted target, String aspect, Predicate<Resource> holds) {
        return new Receipts.Claim(aspect(target, aspect), true, stored -> stored.isEmpty() || holds.test(stored.get()));
    }

    private static Receipts.Claim allows(Command.Targeted target, String aspect) {
        return new Receipts.Claim(aspect(target, aspect), false, stored -> true);
    }

    private static Receipts.Aspect aspect(Command.Targeted target, String name) {
        return new Receipts.Aspect(target.kind(), target.key(), name);
    }

    private static boolean isDeleting(Resource stored) {
        return (stored instanceof Workload workload && workload.status().deleting())
                || (stored instanceof Cluster cluster && cluster.status().deleting())
                || (stored instanceof Application application
                        && application.status().deleting())
                || (stored instanceof Volume volume && volume.status().phase() == Volume.Phase.DELETING);
    }
}
