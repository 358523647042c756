package dev.muster.agent.disk;

import dev.muster.agent.container.Engine;
import dev.muster.agent.process.OutputLog;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that is kept of one instance. It is assigned to this host exactly while the folder holds its assignment. */
public record InstanceFolder(Path path) {
    private static final Logger LOG = LoggerFactory.getLogger(InstanceFolder.class);
    private static final long LOG_LIMIT_BYTES = 4 * Bytes.MIB;

    /** An assignment, and the installation that gave it. */
    public record Duty(String installation, Assignment assignment) {
        public String uid() {
            return assignment.berth().uid();
        }
    }

    public void assign(Duty duty) throws IOException {
        DurableFiles.makeFolder(path);
        DurableFiles.store(dutyFile(), Json.store(duty));
        DurableFiles.flushFolderOf(path);
    }

    /** Makes the working directory and the log, if they are missing. */
    public void furnish() throws IOException {
        DurableFiles.makeFolder(work());
        DurableFiles.open(log().file()).close();
    }

    /** The process's working directory. It is kept across restarts, and deleted when the instance stops. */
    public Path work() {
        return path.resolve("work");
    }

    public OutputLog log() {
        return new OutputLog(path.resolve("output.log"), LOG_LIMIT_BYTES);
    }

    /** Where a readiness command writes. */
    public OutputLog checkLog() {
        return new OutputLog(path.resolve("check.log"), LOG_LIMIT_BYTES);
    }

    /** Where the creation of its container writes. */
    public OutputLog engineLog() {
        return new OutputLog(path.resolve("engine.log"), LOG_LIMIT_BYTES);
    }

    /** The engine in which it may have a container, whichever the agent would choose now. */
    public Optional<Engine> engine() {
        if (!Files.exists(engineFile())) return Optional.empty();
        try {
            return Optional.of(DataFolder.read(engineFile(), Engine.class));
        } catch (IOException damaged) {
            LOG.warn("{}", damaged.getMessage());
            return Optional.empty();
        }
    }

    /** Comes before the container, which outlives a loss of power. */
    public void recordEngine(Engine engine) throws IOException {
        DurableFiles.store(engineFile(), Json.store(engine));
    }

    public void forgetEngine() throws IOException {
        Files.deleteIfExists(engineFile());
    }

    /** Gives the file, which only the agent's user can read. */
    public Path writeVariables(String text) throws IOException {
        DurableFiles.note(variablesFile(), text);
        return variablesFile();
    }

    public void deleteVariables() throws IOException {
        Files.deleteIfExists(variablesFile());
    }

    public Progress progress() {
        if (!Files.exists(progressFile())) return Progress.NONE;
        try {
            return DataFolder.read(progressFile(), Progress.class);
        } catch (IOException torn) {
            // Only a loss of power tears this file, and no process outlives that.
            LOG.warn("{}", torn.getMessage());
            return Progress.NONE;
        }
    }

    public void record(Progress progress) throws IOException {
        DurableFiles.note(progressFile(), Json.store(progress));
    }

    /** Leaves the logs, and the working directory for {@link #deleteWork}. */
    public void unassign() throws IOException {
        Files.deleteIfExists(dutyFile());
        Files.deleteIfExists(progressFile());
        deleteVariables();
    }

    boolean isAssigned() {
        return Files.exists(dutyFile());
    }

    Duty duty() throws IOException {
        return DataFolder.read(dutyFile(), Duty.class);
    }

    void deleteWork() throws IOException {
        DurableFiles.deleteTree(work());
    }

    private Path dutyFile() {
        return path.resolve("assignment.json");
    }

    private Path engineFile() {
        return path.resolve("engine.json");
    }

    private Path variablesFile() {
        return path.resolve("variables");
    }

    private Path progressFile() {
        return path.resolve("progress.json");
    }
}
