package dev.muster.cli.options;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The files of an apply, or of its plan. */
public final class FileOption {
    @Option(
            names = {"-f", "--file"},
            required = true,
            arity = "1..*",
            paramLabel = "PATH",
            description =
                    "A file; a folder, for all .yaml, .yml and .json files below it; or - for standard input. Can be repeated.")
    List<String> paths = new ArrayList<>();

    public List<String> paths() {
        return List.copyOf(paths);
    }
}
