package dev.muster.agent.process;

import java.util.Optional;

/**
 * Names one life of a process: its pid alone may be given to another.
 *
 * @param boot the boot in which it started; empty where the system does not tell
 * @param started in the system's own unit, so only good for comparing
 */
public record ProcessId(long pid, String boot, long started) {
    /** Empty when no process has that pid, or it has ended and only waits to be reaped. */
    public static Optional<ProcessId> of(long pid) {
        if (ProcessTable.EXISTS) return ProcessTable.row(pid).map(ProcessTable.Row::id);
        return ProcessHandle.of(pid)
                .flatMap(handle -> handle.info().startInstant())
                .map(start -> new ProcessId(pid, "", start.toEpochMilli()));
    }

    public boolean isAlive() {
        return of(pid).filter(this::equals).isPresent();
    }

    /** False also where the system does not tell. */
    public boolean isOfThisBoot() {
        return !boot.isEmpty() && boot.equals(ProcessTable.BOOT);
    }

    void signal(boolean kill) {
        ProcessHandle.of(pid)
                .filter(handle -> isAlive())
                .ifPresent(kill ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
    }
}
