package dev.muster.agent;

import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.Progress;
import dev.muster.agent.process.ProcessTree;
import dev.muster.model.Assignment;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one instance's {@link Progress} on the disk, and decides what follows from the end of a run. */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    private final Assignment assignment;
    private final InstanceFolder folder;
    private final Run run;
    private final Key instance;
    private Progress progress;
    private Progress stored;
    private long logSizeAtLaunch;

    Journal(Assignment assignment, InstanceFolder folder) {
        this.assignment = assignment;
        this.folder = folder;
        this.run = assignment.run();
        this.instance = assignment.berth().instance().key();
        this.progress = folder.progress();
        this.stored = progress;
        if (run.isJob() && folder.isProgressDamaged())
            failed(null, "The record of its runs is damaged, so its end is unknown.");
    }

    Progress progress() {
        return progress;
    }

    /** Counts a start, unless it is a job that may have had its only one. */
    boolean attempt() {
        if (run.restart() == Run.Restart.NEVER && progress.launches() > 0) {
            failed(null, "It was stopped with its agent, so its end is unknown.");
            return false;
        }
        progress = progress.attempted();
        logSizeAtLaunch = folder.log().size();
        return true;
    }

    /** The program may run only once this has returned. */
    void launched(ProcessTree.Root root, Map<String, Integer> ports) throws IOException {
        progress = progress.launched(root, ports);
        store();
    }

    /** @param unwatched whether it ended while no agent ran, as in a reboot, which is no fault of its own */
    void ended(@Nullable Integer code, String story, boolean unwatched) {
        if (run.isJob() && code != null && code == 0) {
            LOG.info("Instance {} has succeeded", instance);
            note(progress.succeeded());
        } else if (!unwatched || run.restart() == Run.Restart.NEVER || (run.isJob() && code != null)) {
            // A program may print its secrets, and a message is shown to more people than logs are.
            failed(
                    code,
                    run.secretKeys().isEmpty()
                            ? Crashes.withOutput(story, folder.log().lastLineSince(logSizeAtLaunch))
                            : story);
        } else {
            note(progress.vanished("Its %s ended while the agent was not running.".formatted(Spelling.of(run.kind()))));
        }
    }

    /** The host could not make ready for it. A job that has never run is turned away, for Muster to try elsewhere. */
    void unprepared(String title, String why) {
        if (run.isJob() && progress.launches() <= 1) note(progress.turnedAway(cannotStart(title, why)));
        else unstartable(title, why);
    }

    void unstartable(String title, String why) {
        failed(null, cannotStart(title, why));
    }

    /** For what is only worth showing: losing it costs a counter, never a second copy. */
    void note(Progress next) {
        progress = next;
        flush();
    }

    /** Tells whether all is on the disk. */
    boolean flush() {
        try {
            if (!progress.equals(stored)) store();
            return true;
        } catch (IOException unwritable) {
            LOG.warn("Cannot store the state of instance {}: {}", instance, unwritable.toString());
            return false;
        }
    }

    void trimLog() {
        try {
            folder.log().trim();
        } catch (IOException unwritable) {
            LOG.warn("Cannot keep the older output of instance {}: {}", instance, unwritable.toString());
        }
    }

    /** The remarks are sentences, or empty. */
    Sighting sighting(InstancePhase phase, Addresses addresses, String... remarks) {
        return new Sighting(
                assignment.berth().uid(),
                phase,
                phase == InstancePhase.RUNNING && progress.ready(),
                progress.result() != null ? List.of() : addresses.endpoints(run.ports(), progress.ports()),
                progress.exitCode(),
                progress.restarts(),
                progress.crashes(),
                Stream.of(remarks).filter(part -> !part.isEmpty()).collect(Collectors.joining(" ")));
    }

    private void failed(@Nullable Integer code, String error) {
        Progress next = progress.crashed(code, error);
        boolean last = run.restart() == Run.Restart.NEVER || (run.isJob() && next.failures() > assignment.retries());
        String fate =
                last ? "has failed" : "will be started again in " + Spelling.of(Crashes.backoffAfter(next.crashes()));
        LOG.warn("Instance {} {}. {}", instance, fate, error.replaceAll("\\p{Cc}", " "));
        note(last ? next.givenUp() : next);
    }

    /** The reason may quote a word into which a secret was expanded. */
    private String cannotStart(String title, String why) {
        String reason = why;
        List<String> longestFirst = assignment.secrets().values().stream()
                .map(value -> value.text().strip())
                .filter(text -> !text.isEmpty())
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
        for (String secret : longestFirst) reason = reason.replace(secret, "(hidden)");
        return "Cannot start %s: %s.".formatted(title, reason);
    }

    /** A job must not run again because the power failed. */
    private void store() throws IOException {
        folder.record(progress, run.isJob());
        stored = progress;
    }
}
