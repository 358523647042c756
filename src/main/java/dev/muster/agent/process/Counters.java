package dev.muster.agent.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the kernel's files of lines such as {@code MemAvailable: 1024 kB} or {@code inactive_file 4096}. */
public final class Counters {
    private static final Pattern LINE = Pattern.compile("(?m)^(\\w+):?[ \\t]+(\\d{1,15})( kB)?$");

    private Counters() {}

    /** Sizes are in bytes. Empty where there is no such file. */
    public static Map<String, Long> read(Path file) {
        var counters = new HashMap<String, Long>();
        try {
            Matcher line = LINE.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
            while (line.find())
                counters.put(line.group(1), Long.parseLong(line.group(2)) * (line.group(3) == null ? 1 : 1024));
        } catch (IOException absent) {
            return Map.of();
        }
        return counters;
    }
}
