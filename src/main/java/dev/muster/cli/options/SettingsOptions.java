package dev.muster.cli.options;

import dev.muster.cli.client.Failure;
import dev.muster.format.SettingsReader;
import dev.muster.format.Source;
import dev.muster.model.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A server's settings: their defaults, then the file, then the environment, then the command line. */
public final class SettingsOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A file of settings, like conf/muster.yaml.")
    @Nullable
    Path config;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One setting. Can be repeated.")
    List<String> sets = new ArrayList<>();

    /** The last are more of {@code KEY=VALUE}, which other options stand for. */
    public Settings read(Map<String, String> environment, List<String> last) throws IOException {
        if (config != null && (Files.isDirectory(config) || !Files.isReadable(config)))
            throw new Failure("There is no file " + config + " that can be read.", "Check the path after --config.");
        Source file = config == null ? null : new Source(config.toString(), Files.readAllBytes(config));
        var all = new ArrayList<>(sets);
        all.addAll(last);
        return Failure.unless(SettingsReader.read(file, environment, all));
    }
}
