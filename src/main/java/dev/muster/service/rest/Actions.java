package dev.muster.service.rest;

import dev.muster.core.Command;
import dev.muster.core.Command.SetCordon.Step;
import dev.muster.model.ClusterReport;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.PushedMetrics;
import dev.muster.model.Require;
import dev.muster.model.Sighting;
import dev.muster.model.WorkloadSpec;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The verbs under a resource's path: the body that each takes, and the command that it stands for. */
final class Actions {
    private Actions() {}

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

    static Map<String, Call.Handler> byId(Writing writing) {
        return Map.ofEntries(
                Map.entry("cordonCluster", taking(writing, Cordon.class, Cordon::close)),
                Map.entry("uncordonCluster", taking(writing, Cordon.class, Cordon::open)),
                Map.entry("drainCluster", taking(writing, Drain.class, Drain::about)),
                Map.entry(
                        "reportCluster",
                        taking(writing, ClusterReport.class, (report, key) -> new Command.ReportCluster(key, report))),
                Map.entry("scaleWorkload", taking(writing, Scale.class, Scale::about)),
                Map.entry("pauseRollout", call -> writing.bare(call, new Command.PauseRollout(call.key(), true))),
                Map.entry("resumeRollout", call -> writing.bare(call, new Command.PauseRollout(call.key(), false))),
                Map.entry("undoRollout", taking(writing, Undo.class, Undo::about)),
                Map.entry("moveInstance", taking(writing, Move.class, Move::about)),
                Map.entry(
                        "reportInstance",
                        taking(writing, Sighting.class, (seen, key) -> new Command.Report(key, seen))),
                Map.entry("releaseInstance", call -> writing.bare(call, new Command.Release(call.key()))),
                Map.entry(
                        "stopInstance",
                        call -> writing.bare(call, new Command.SetHalt(call.key(), InstanceStatus.Halt.STOP))),
                Map.entry("startInstance", call -> writing.bare(call, new Command.SetHalt(call.key(), null))),
                Map.entry(
                        "restartInstance",
                        call -> writing.bare(call, new Command.SetHalt(call.key(), InstanceStatus.Halt.RESTART))),
                Map.entry("pushInstanceMetrics", taking(writing, PushedMetrics.class, Actions::push)),
                Map.entry("rotateApplicationKey", call -> writing.bare(call, new Command.RotateKey(call.key()))),
                Map.entry("removeStrays", call -> writing.bare(call, new Command.RemoveStrays(call.key()))),
                Map.entry("resumeFailover", call -> writing.bare(call, new Command.ResumeFailover())));
    }

    private static Command push(PushedMetrics pushed, Key instance) {
        if (pushed.instance() != null && !pushed.instance().equals(instance.name()))
            throw Refusal.invalid(
                    "instance",
                    "is %s, but the URL says %s".formatted(pushed.instance(), instance.name()),
                    "Leave it out.");
        return new Command.PushMetrics(instance, pushed.metrics());
    }

    private static <T> Call.Handler taking(Writing writing, Class<T> bodyType, BiFunction<T, Key, Command> command) {
        return call -> {
            Key key = call.key();
            return writing.action(call, bodyType, body -> command.apply(body, key));
        };
    }
}
