package dev.muster.core.rehearsal;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.cluster.Cordons;
import dev.muster.core.fleet.Fleet;
import dev.muster.model.Cordon;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds out, before a drain or a move begins, whether everything has somewhere to go. */
public final class MoveCheck {
    private static final int NAMED = 5;

    private MoveCheck() {}

    public static boolean isNeededFor(Command command) {
        return (command instanceof Command.SetCordon cordon
                        && cordon.step() == Command.SetCordon.Step.DRAIN
                        && !cordon.force())
                || (command instanceof Command.Move move && !move.cancel());
    }

    /** Empty too when the command is refused for another reason, which the controller will give. */
    public static Optional<Problem> obstacle(Rehearsal rehearsal, Command.Targeted command, Principal asker) {
        if (rehearsal.run(List.of(command)).get(0) instanceof Outcome.Refused<Reply> || rehearsal.wasCutShort())
            return Optional.empty();
        Fleet fleet = rehearsal.situation().fleet();
        List<Instance> left = command instanceof Command.SetCordon drain
                ? Cordons.remaining(
                                rehearsal.situation(),
                                fleet.cluster(command.key()).orElseThrow())
                        .stream()
                        .filter(instance -> new Cordon(drain.node(), true)
                                .covers(instance.spec().node()))
                        .toList()
                : fleet
                        .instance(command.key())
                        .filter(instance -> instance.status().move() != null)
                        .stream()
                        .toList();
        List<Workload> all = left.stream()
                .filter(instance -> instance.phase().isActive())
                .flatMap(instance -> fleet.workloadOf(instance).stream())
                // A drain lets a job finish.
                .filter(workload ->
                        command instanceof Command.Move || workload.status().job() == null)
                .distinct()
                .toList();
        if (all.isEmpty()) return Optional.empty();
        List<Workload> blockers = all.stream()
                .filter(workload -> asker.has(workload.metadata().namespace()))
                .toList();
        String reasons = blockers.stream()
                .limit(NAMED)
                .map(workload -> "Workload %s: %s"
                        .formatted(workload.key(), workload.status().reason()))
                .collect(Collectors.joining(" "));
        String more = blockers.size() > NAMED ? " And %d more.".formatted(blockers.size() - NAMED) : "";
        ErrorCode code =
                blockers.stream().anyMatch(workload -> workload.status().code() == WaitCode.NO_ROOM)
                        ? ErrorCode.NO_ROOM
                        : ErrorCode.CONFLICT;
        if (command instanceof Command.Move) {
            return Optional.of(new Problem(
                    code,
                    "Instance %s cannot be moved, and nothing was changed. %s".formatted(command.key(), reasons),
                    "Remove the obstacle, then try again."));
        }
        return Optional.of(new Problem(
                code,
                "Cluster %s cannot be drained, and nothing was changed: %s could not leave. %s%s"
                        .formatted(command.key(), subject(blockers.size(), all.size() > blockers.size()), reasons, more)
                        .strip(),
                "Remove the obstacles, or drain with --force to move what can be moved and leave the rest running."));
    }

    /** Those of namespaces that the asker does not have are neither named nor counted. */
    private static String subject(int own, boolean guests) {
        if (own == 0) return "work of another namespace";
        return Spelling.count(own, "workload") + (guests ? ", and work of another namespace," : "");
    }
}
