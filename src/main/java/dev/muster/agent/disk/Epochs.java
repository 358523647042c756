package dev.muster.agent.disk;

import dev.muster.format.Json;
import dev.muster.provider.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The highest epoch seen from each installation: the fence against a controller that has been replaced. */
public final class Epochs {
    private static final int MOST_INSTALLATIONS = 100;

    private final Path file;
    private List<Authority> highest;

    /** The most recently raised comes last. */
    public record Stored(List<Authority> highest) {}

    Epochs(Path file) throws IOException {
        this.file = file;
        this.highest = Files.exists(file) ? DataFolder.read(file, Stored.class).highest() : List.of();
    }

    /** Throws {@link IllegalStateException} for an older epoch. A newer one counts at once, even if it cannot be stored. */
    public void admit(Authority authority) {
        for (Authority seen : highest) {
            if (seen.equals(authority)) return;
            if (seen.installation().equals(authority.installation()) && seen.epoch() > authority.epoch()) {
                throw new IllegalStateException(
                        "Epoch %d is over: this node has seen epoch %d of the same installation."
                                .formatted(authority.epoch(), seen.epoch()));
            }
        }
        var raised = new ArrayList<>(highest);
        raised.removeIf(seen -> seen.installation().equals(authority.installation()));
        raised.add(authority);
        if (raised.size() > MOST_INSTALLATIONS) raised.remove(0);
        highest = raised;
        try {
            DurableFiles.store(file, Json.store(new Stored(raised)));
        } catch (IOException unwritable) {
            // Refusing the call would also refuse the stop of an instance that has filled the disk.
            LoggerFactory.getLogger(Epochs.class)
                    .warn("Cannot store epoch {}: {}", authority.epoch(), unwritable.toString());
        }
    }
}
