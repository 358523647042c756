package dev.muster.agent.disk;

import dev.muster.agent.container.Engine;
import dev.muster.agent.process.OutputLog;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.Key;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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

        public Optional<VolumeStore.Id> volume() {
            return Optional.ofNullable(assignment.volume())
                    .map(name -> new VolumeStore.Id(
                            installation, new Key(assignment.berth().instance().namespace(), name)));
        }
    }

    /** Kept apart from the assignment, so that they can go before it does. */
    public record Secrets(Map<String, Confidential> values) {}

    public void assign(Duty duty) throws IOException {
        DurableFiles.makeFolder(path);
        Map<String, Confidential> secrets = duty.assignment().secrets();
        if (!secrets.isEmpty())
            DurableFiles.store(secretsFile(), new String(Json.reveal(new Secrets(secrets)), StandardCharsets.UTF_8));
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

    /** The files that are mounted into its container. */
    public Path givenFiles() {
        return path.resolve("files");
    }

    /** Where a job's launch writes its exit code, so that it is known without an agent. */
    public Path exitFile() {
        return path.resolve("exit-code");
    }

    /** That of the latest launch, if it came to write one. */
    public Optional<Integer> exitCode() {
        try {
            return Optional.of(Files.readString(exitFile(), StandardCharsets.ISO_8859_1))
                    .filter(text -> text.matches("\\d{1,3}\n"))
                    .map(text -> Integer.valueOf(text.strip()));
        } catch (IOException absent) {
            return Optional.empty();
        }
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
        DurableFiles.delete(variablesFile());
    }

    /** Gives the file, which has the name that docker looks for in its folder. */
    public Path writeLogin(String text) throws IOException {
        Path file = loginFolder().resolve("config.json");
        DurableFiles.put(file, text, 0600);
        return file;
    }

    public void deleteLogin() throws IOException {
        DurableFiles.deleteTree(loginFolder());
    }

    /** All that may hold one, outside the working directory and the logs. */
    public void deleteSecrets() throws IOException {
        DurableFiles.delete(secretsFile());
        deleteVariables();
        deleteLogin();
        DurableFiles.deleteTree(givenFiles());
        Files.deleteIfExists(engineLog().file());
    }

    public boolean isProgressDamaged() {
        return Files.exists(progressFile()) && progress().equals(Progress.NONE);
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

    /** It survives a crash of the agent, and if recorded durably, also a loss of power. */
    public void record(Progress progress, boolean durably) throws IOException {
        if (durably) DurableFiles.store(progressFile(), Json.store(progress));
        else DurableFiles.note(progressFile(), Json.store(progress));
    }

    /** Leaves the logs, and the working directory for {@link #deleteWork}. */
    public void unassign() throws IOException {
        DurableFiles.delete(dutyFile());
        Files.deleteIfExists(progressFile());
        deleteSecrets();
    }

    boolean isAssigned() {
        return Files.exists(dutyFile());
    }

    Duty duty() throws IOException {
        Duty duty = DataFolder.read(dutyFile(), Duty.class);
        if (!Files.exists(secretsFile())) return duty;
        Assignment bare = duty.assignment();
        return new Duty(duty.installation(), bare.running(bare.run(), secrets()));
    }

    void deleteWork() throws IOException {
        DurableFiles.deleteTree(work());
    }

    private Map<String, Confidential> secrets() throws IOException {
        try {
            return Json.read(Files.readString(secretsFile()), Secrets.class).values();
        } catch (IOException | RuntimeException damaged) {
            // The parser's words would quote the file.
            throw new IOException(
                    "Cannot read %s. The instance runs again when Muster assigns it again.".formatted(secretsFile()));
        }
    }

    private Path secretsFile() {
        return path.resolve("secrets.json");
    }

    private Path loginFolder() {
        return path.resolve("login");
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
