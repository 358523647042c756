package dev.muster.format;

import dev.muster.core.Command;
import dev.muster.core.Command.SetCordon.Step;
import dev.muster.model.ClusterReport;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.PushedMetrics;
import dev.muster.model.Require;
import dev.muster.model.Sighting;
import dev.muster.model.WorkloadSpec;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The actions on one resource: the body that each takes, and the command that it stands for. */
public final class Verbs {
    public static final List<Verb> ALL = List.of(
            taking("cordonCluster", Kind.CLUSTER, Cordon.class, Cordon::close),
            taking("uncordonCluster", Kind.CLUSTER, Cordon.class, Cordon::open),
            taking("drainCluster", Kind.CLUSTER, Drain.class, Drain::about),
            taking(
                    "reportCluster",
                    Kind.CLUSTER,
                    ClusterReport.class,
                    (report, key) -> new Command.ReportCluster(key, report)),
            bare("removeStrays", Kind.CLUSTER, Command.RemoveStrays::new),
            taking("scaleWorkload", Kind.WORKLOAD, Scale.class, Scale::about),
            bare("pauseRollout", Kind.WORKLOAD, key -> new Command.PauseRollout(key, true)),
            bare("resumeRollout", Kind.WORKLOAD, key -> new Command.PauseRollout(key, false)),
            taking("undoRollout", Kind.WORKLOAD, Undo.class, Undo::about),
            taking("moveInstance", Kind.INSTANCE, Move.class, Move::about),
            taking("reportInstance", Kind.INSTANCE, Sighting.class, (seen, key) -> new Command.Report(key, seen)),
            bare("releaseInstance", Kind.INSTANCE, Command.Release::new),
            bare("stopInstance", Kind.INSTANCE, key -> new Command.SetHalt(key, InstanceStatus.Halt.STOP)),
            bare("startInstance", Kind.INSTANCE, key -> new Command.SetHalt(key, null)),
            bare("restartInstance", Kind.INSTANCE, key -> new Command.SetHalt(key, InstanceStatus.Halt.RESTART)),
            new Verb("pushInstanceMetrics", Kind.INSTANCE, true, Verbs::push),
            bare("rotateApplicationKey", Kind.APPLICATION, Command.RotateKey::new),
            bare("revokeToken", Kind.TOKEN, Command.RevokeToken::new));

    private Verbs() {}

    /**
     * One action.
     *
     * @param id its operation's, in the REST API's contract
     * @param read for one that takes a body, an empty body has no fields
     */
    public record Verb(String id, Kind kind, boolean takesBody, BiFunction<Key, Source, Outcome<Command>> read) {}

    public record Scale(int replicas) {
        public Scale {
            Require.between("replicas", replicas, 0, WorkloadSpec.MAX_REPLICAS);
        }

        Command about(Key workload) {
            return new Command.Scale(workload, replicas);
        }
    }

    /** Of {@code uncordon} too. An empty name is refused, so that an unset shell variable never means the whole cluster. */
    public record Cordon(@Nullable String node) {
        public Cordon {
            if (node != null) Require.name("node", node);
        }

        Command close(Key cluster) {
            return new Command.SetCordon(cluster, node, Step.CORDON, false);
        }

        Command open(Key cluster) {
            return new Command.SetCordon(cluster, node, Step.UNCORDON, false);
        }
    }

    public record Drain(@Nullable String node, boolean force, boolean cancel) {
        public Drain {
            if (node != null) Require.name("node", node);
            Require.that(!(force && cancel), "force", "cannot be used with cancel");
        }

        Command about(Key cluster) {
            return new Command.SetCordon(cluster, node, cancel ? Step.CANCEL_DRAIN : Step.DRAIN, force);
        }
    }

    public record Move(@Nullable String to, @Nullable String toNamespace, boolean cancel) {
        public Move {
            if (to != null) Require.name("to", to);
            if (toNamespace != null) Require.name("toNamespace", toNamespace);
            Require.that(to != null || toNamespace == null, "to", "is required when toNamespace is given");
            Require.that(to == null || !cancel, "to", "cannot be used with cancel");
        }

        Command about(Key instance) {
            String namespace = Objects.requireNonNullElse(toNamespace, instance.namespace());
            return new Command.Move(instance, to == null ? null : new Key(namespace, to), cancel);
        }
    }

    public record Undo(@Nullable Integer version) {
        public Undo {
            if (version != null) Require.between("version", version, 1, Integer.MAX_VALUE);
        }

        Command about(Key workload) {
            return new Command.UndoRollout(workload, version);
        }
    }

    private static Outcome<Command> push(Key instance, Source body) {
        return Documents.readBody(body, PushedMetrics.class).then(pushed -> {
            if (pushed.instance() == null || pushed.instance().equals(instance.name()))
                return new Outcome.Ok<>(new Command.PushMetrics(instance, pushed.metrics()));
            return new Outcome.Refused<>(Problem.invalid(
                    "instance",
                    "is %s, but the URL says %s".formatted(pushed.instance(), instance.name()),
                    "Leave it out."));
        });
    }

    private static <T> Verb taking(String id, Kind kind, Class<T> bodyType, BiFunction<T, Key, Command> command) {
        return new Verb(
                id,
                kind,
                true,
                (key, body) ->
                        Documents.readBody(body, bodyType).then(read -> new Outcome.Ok<>(command.apply(read, key))));
    }

    private static Verb bare(String id, Kind kind, Function<Key, Command> command) {
        return new Verb(id, kind, false, (key, body) -> PlainBody.absent(body, command.apply(key)));
    }
}
