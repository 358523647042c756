package dev.muster.core.control;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.core.access.Tokens;
import dev.muster.core.access.Witnesses;
import dev.muster.core.application.ApplicationCommands;
import dev.muster.core.application.Briefings;
import dev.muster.core.application.Custody;
import dev.muster.core.application.Definitions;
import dev.muster.core.cluster.ClusterNews;
import dev.muster.core.cluster.ClusterUpkeep;
import dev.muster.core.cluster.Cordons;
import dev.muster.core.cluster.Overreach;
import dev.muster.core.cluster.ProviderConfigs;
import dev.muster.core.cluster.Registration;
import dev.muster.core.cluster.Schedulers;
import dev.muster.core.cluster.Strays;
import dev.muster.core.cluster.Unregistration;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Admission;
import dev.muster.core.workload.Autoscaler;
import dev.muster.core.workload.Halts;
import dev.muster.core.workload.InstanceCommands;
import dev.muster.core.workload.MetricsKeys;
import dev.muster.core.workload.Quotas;
import dev.muster.core.workload.RolloutCommands;
import dev.muster.core.workload.Secrets;
import dev.muster.core.workload.VolumeCommands;
import dev.muster.core.workload.WorkloadCommands;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Namespace;
import dev.muster.model.Ownership;
import dev.muster.model.Problem;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Resource;
import dev.muster.model.Scheduler;
import dev.muster.model.Secret;
import dev.muster.model.Spelling;
import dev.muster.model.Token;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a command's conditions, and hands it to the decision that it is for. */
final class Commands {
    private Commands() {}

    /** What makes a document invalid on this server, though it is well formed. */
    static Optional<Problem> check(Situation situation, Resource resource) {
        if (resource instanceof Cluster cluster) return Registration.check(situation, cluster);
        if (resource instanceof Token) return Optional.of(Tokens.NOT_A_DOCUMENT);
        if (resource instanceof Volume volume) return VolumeCommands.check(situation, volume);
        return resource instanceof Instance instance ? InstanceCommands.check(situation, instance) : Optional.empty();
    }

    static Decision decide(Situation situation, Command command, Terms terms) {
        return Admission.screen(situation, decideAsAsked(situation, command, terms));
    }

    private static Decision decideAsAsked(Situation situation, Command command, Terms terms) {
        if (command instanceof Command.IssueToken issue) return Tokens.issue(situation, issue, terms.principal());
        if (command instanceof Command.SpendToken) return Tokens.spend(situation, terms.principal());
        if (!(command instanceof Command.Targeted targeted)) return ClusterUpkeep.resumeFailover(situation);
        Resource current =
                situation.fleet().find(targeted.kind(), targeted.key()).orElse(null);
        if (current == null && !(command instanceof Command.Put))
            return Decision.refuse(Problem.notFound(targeted.kind(), targeted.key()));
        Optional<Problem> stranger = Witnesses.obstacle(terms.principal(), command, current);
        if (stranger.isPresent()) return Decision.refuse(stranger.get());
        if (terms.ifMatch() != null && (current == null || !terms.ifMatch().holdsFor(current.metadata())))
            return Decision.refuse(changedSince(targeted, current));
        Ownership ownership = terms.ownership();
        Optional<Problem> foreign =
                ownership == null ? Optional.empty() : Owners.obstacle(ownership, targeted, current);
        if (foreign.isPresent()) return Decision.refuse(foreign.get());
        Optional<Problem> owned = Custody.obstacle(situation.fleet(), targeted, current)
                .or(() -> MetricsKeys.obstacle(situation.fleet(), targeted, current));
        if (owned.isPresent()) return Decision.refuse(owned.get());
        if (command instanceof Command.PushMetrics push)
            return Autoscaler.pushed(
                    situation, (Instance) Objects.requireNonNull(current), push.metrics(), terms.dryRun());
        if (command instanceof Command.Put put) {
            Optional<Problem> beyond = Overreach.obstacle(situation.fleet(), terms.principal(), put.resource());
            if (beyond.isPresent()) return Decision.refuse(beyond.get());
            return put.onlyNew() && current != null
                    ? Decision.refuse(alreadyExists(targeted))
                    : put(
                            situation,
                            ownership == null ? put.resource() : Owners.labelled(ownership, put.resource(), current));
        }
        return act(situation, targeted, Objects.requireNonNull(current));
    }

    private static Decision put(Situation situation, Resource wanted) {
        return switch (wanted.kind()) {
            case NAMESPACE -> Quotas.put(situation, (Namespace) wanted);
            case TOKEN -> Decision.refuse(Tokens.NOT_A_DOCUMENT);
            case SCHEDULER -> Schedulers.put(situation, (Scheduler) wanted);
            case PROVIDER_CONFIG -> ProviderConfigs.put(situation, (ProviderConfig) wanted);
            case SECRET -> Secrets.put(situation, (Secret) wanted);
            case VOLUME -> VolumeCommands.put(situation, (Volume) wanted);
            case COMPONENT, GROUP -> Definitions.put(situation, wanted);
            case APPLICATION -> ApplicationCommands.put(situation, (Application) wanted);
            case CLUSTER -> Registration.put(situation, (Cluster) wanted);
            case WORKLOAD -> WorkloadCommands.put(situation, (Workload) wanted);
            case INSTANCE -> InstanceCommands.put(situation, (Instance) wanted);
        };
    }

    private static Decision act(Situation situation, Command.Targeted command, Resource current) {
        if (command instanceof Command.Scale scale)
            return WorkloadCommands.scale(situation, (Workload) current, scale.replicas());
        if (command instanceof Command.Release) return InstanceCommands.release(situation, (Instance) current);
        if (command instanceof Command.Report report)
            return InstanceCommands.report(situation, (Instance) current, report.sighting());
        if (command instanceof Command.AddReplica) return WorkloadCommands.addReplica(situation, (Workload) current);
        if (command instanceof Command.PauseRollout pause)
            return RolloutCommands.setPaused((Workload) current, pause.paused());
        if (command instanceof Command.UndoRollout undo)
            return RolloutCommands.undo(situation, (Workload) current, undo.version());
        if (command instanceof Command.Move move) return InstanceCommands.move(situation, (Instance) current, move);
        if (command instanceof Command.DropReplica drop)
            return InstanceCommands.drop(situation, (Instance) current, drop.force());
        if (command instanceof Command.SetCordon cordon) return Cordons.set(situation, (Cluster) current, cordon);
        if (command instanceof Command.ReportCluster news)
            return ClusterNews.report(situation, (Cluster) current, news.report());
        if (command instanceof Command.SetHalt set) return Halts.set(situation, (Instance) current, set.halt());
        if (command instanceof Command.RevokeToken) return Tokens.revoke((Token) current);
        if (command instanceof Command.RemoveStrays) return Strays.remove((Cluster) current);
        if (command instanceof Command.RotateKey)
            return ApplicationCommands.rotateKey(situation, (Application) current);
        if (command instanceof Command.Publish publish)
            return Briefings.publish(situation, (Application) current, publish.part(), publish.values());
        boolean force = ((Command.Delete) command).force();
        return switch (current.kind()) {
            case NAMESPACE -> Quotas.delete((Namespace) current);
            case TOKEN -> Tokens.delete((Token) current);
            case SCHEDULER -> Schedulers.delete(situation, (Scheduler) current);
            case PROVIDER_CONFIG -> ProviderConfigs.delete(situation, (ProviderConfig) current);
            case SECRET -> Secrets.delete(situation, (Secret) current);
            case VOLUME -> VolumeCommands.delete(situation, (Volume) current, force);
            case COMPONENT, GROUP -> Definitions.delete(situation, current);
            case APPLICATION -> ApplicationCommands.delete(situation, (Application) current, force);
            case CLUSTER -> Unregistration.delete(situation, (Cluster) current, force);
            case WORKLOAD -> WorkloadCommands.delete(situation, (Workload) current, force);
            case INSTANCE -> InstanceCommands.delete(situation, (Instance) current, force);
        };
    }

    private static Problem alreadyExists(Command.Targeted command) {
        return new Problem(
                ErrorCode.ALREADY_EXISTS,
                "%s %s already exists.".formatted(Spelling.of(command.kind()), command.key()),
                "Choose another name, or replace it with PUT or `muster apply`.");
    }

    private static Problem changedSince(Command.Targeted command, @Nullable Resource current) {
        String state = current == null
                ? "does not exist"
                : "now has uid %s and generation %d"
                        .formatted(current.uid(), current.metadata().generation());
        return new Problem(
                ErrorCode.PRECONDITION_FAILED,
                "If-Match does not hold: %s %s %s.".formatted(Spelling.of(command.kind()), command.key(), state),
                "Read it again, and repeat the change with its new ETag.");
    }
}
