package dev.muster.server;

import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to start this program again from a POSIX shell, for advice that can be pasted. */
public final class Invocation {
    private Invocation() {}

    /** As the user called the launcher, if they did. */
    public static String command() {
        String launcher = System.getProperty("muster.command");
        return launcher != null ? quoted(launcher) : "java -jar " + quoted(classPath());
    }

    static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** As one word. */
    public static String quoted(String word) {
        return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
