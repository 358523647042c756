package dev.muster.agent.process;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A process and all that it started. On Linux that takes in orphans, by their session, and daemons that left the
 * session, by a variable that they inherit. Elsewhere it is what descends from a process known to belong.
 */
public final class ProcessTree {
    /** The variable whose value marks the processes of one launch. */
    public static final String MARK = "MUSTER_RUN";

    /** What must be kept to find the tree again. */
    public record Root(ProcessId leader, String mark) {}

    /** Which processes belong. */
    public enum Reach {
        LEADER,
        OFFSPRING,
        /** Also those that another program started with the mark, as a container engine does. Dear for a tree that is old. */
        MARKED
    }

    private final Root root;
    private final Reach reach;

    /** False when the leader ended unwatched: its session's number may have been used again since. */
    private final boolean ownsSession;

    private Set<ProcessId> known;
    private long lastPass;
    private int emptyPasses;
    private long killAtNanos;
    private boolean terminated;

    private ProcessTree(Root root, boolean ownsSession, Reach reach) {
        this.reach = reach;
        this.root = root;
        this.ownsSession = ownsSession;
        this.known = Set.of(root.leader());
    }

    public static ProcessTree find(Root root) {
        return new ProcessTree(root, root.leader().isAlive(), Reach.OFFSPRING);
    }

    /** The same tree, of which more or less is to be ended. */
    public ProcessTree within(Reach other) {
        return new ProcessTree(root, ownsSession, other);
    }

    public Root root() {
        return root;
    }

    /**
     * Takes the next step towards its end, without waiting: TERM at the first call, KILL from when the grace is over.
     * Call again until it gives true, which means that nothing is left.
     */
    public boolean end(Census census, Duration grace) {
        lastPass = census.passAfter(lastPass);
        known = members(census);
        // A process that forks and ends during one pass over the table can hide its child from that pass.
        emptyPasses = known.isEmpty() ? emptyPasses + 1 : 0;
        if (known.isEmpty()) return emptyPasses >= 2;
        if (!terminated) killAtNanos = System.nanoTime() + grace.toNanos();
        boolean overdue = System.nanoTime() - killAtNanos >= 0;
        if (overdue || !terminated) {
            // Oldest first, so that a parent does not replace a child that it sees die.
            known.stream()
                    .sorted(Comparator.comparingLong(ProcessId::started).thenComparingLong(ProcessId::pid))
                    .forEach(member -> member.signal(overdue));
        }
        terminated = true;
        return false;
    }

    private Set<ProcessId> members(Census census) {
        if (reach == Reach.LEADER) return root.leader().isAlive() ? Set.of(root.leader()) : Set.of();
        if (ProcessTable.EXISTS) {
            List<ProcessTable.Row> rows = census.since(root.leader());
            Set<Long> young = rows.stream().map(row -> row.id().pid()).collect(Collectors.toSet());
            // An orphan is handed to a process older than the leader, so no other environment needs reading.
            return withDescendants(
                    rows,
                    row -> belongs(row)
                            || ((reach == Reach.MARKED || !young.contains(row.parent()))
                                    && census.markOf(row.id().pid()).equals(root.mark())));
        }
        return known.stream()
                .filter(ProcessId::isAlive)
                .flatMap(member -> ProcessHandle.of(member.pid()).stream())
                .flatMap(handle -> Stream.concat(Stream.of(handle), handle.descendants()))
                .flatMap(handle -> ProcessId.of(handle.pid()).stream())
                .collect(Collectors.toSet());
    }

    private boolean belongs(ProcessTable.Row row) {
        return row.id().equals(root.leader())
                || known.contains(row.id())
                || (ownsSession && row.session() == root.leader().pid());
    }

    private static Set<ProcessId> withDescendants(List<ProcessTable.Row> rows, Predicate<ProcessTable.Row> belongs) {
        Map<Long, List<ProcessTable.Row>> children =
                rows.stream().collect(Collectors.groupingBy(ProcessTable.Row::parent));
        var members = new HashSet<ProcessId>();
        Deque<ProcessTable.Row> open = rows.stream().filter(belongs).collect(Collectors.toCollection(ArrayDeque::new));
        while (!open.isEmpty()) {
            ProcessId member = open.pop().id();
            if (members.add(member)) open.addAll(children.getOrDefault(member.pid(), List.of()));
        }
        return members;
    }
}
