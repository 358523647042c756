package dev.muster.agent;

import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.process.Launch;
import dev.muster.agent.process.ProcessTree;
import dev.muster.agent.process.Program;
import dev.muster.model.Run;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The process of an instance's latest run, whichever agent launched it. It lives on the work thread. */
final class RunProcess {
    private final Supervisor.Shared shared;
    private final Run run;
    private final InstanceFolder folder;
    private final Journal journal;
    private final ProcessTree.Reach reach;
    private @Nullable ProcessTree tree;

    /** Absent for a process that an earlier agent started: only a parent learns the exit code. */
    private @Nullable Process child;

    RunProcess(Supervisor.Shared shared, Run run, InstanceFolder folder, Journal journal, ProcessTree.Reach reach) {
        this.shared = shared;
        this.run = run;
        this.folder = folder;
        this.journal = journal;
        this.reach = reach;
        ProcessTree.Root root = journal.progress().process();
        if (root != null) tree = ProcessTree.find(root).within(reach);
    }

    /** Gives the pid. The process is on record before it becomes the program. */
    long launch(Program program, Map<String, Integer> ports, Runnable onExit) throws IOException {
        Files.deleteIfExists(folder.exitFile());
        Launch launch = Launch.prepare(program, folder.log().file());
        tree = launch.tree().within(reach);
        try {
            journal.launched(launch.tree().root(), ports);
        } catch (IOException unrecorded) {
            launch.abandon();
            throw unrecorded;
        }
        if (run.isJob()) launch.releaseRecording(folder.exitFile());
        else launch.release();
        child = launch.process();
        Future.fromCompletionStage(child.onExit())
                .onSuccess(ended -> shared.thread().run(() -> {
                    if (ended.equals(child)) onExit.run();
                }));
        return launch.process().pid();
    }

    boolean lives() {
        if (child != null) return child.isAlive();
        return tree != null && tree.root().leader().isAlive();
    }

    @Nullable
    Integer exitCode() {
        return child == null || child.isAlive() ? null : Integer.valueOf(child.exitValue());
    }

    /** How it ends is of no more interest. */
    void disown() {
        child = null;
    }

    /** Takes the next step towards the end of all that belongs to it, and tells whether nothing is left. */
    boolean end() {
        if (tree != null && !tree.end(shared.census(), shared.options().graceOf(run))) return false;
        tree = null;
        return true;
    }
}
