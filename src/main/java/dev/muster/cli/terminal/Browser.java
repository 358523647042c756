package dev.muster.cli.terminal;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The program that opens web pages for the user. */
public record Browser(String program) {
    /** Empty where there is no desktop, as over SSH. */
    public static Optional<Browser> find(Map<String, String> environment) {
        String chosen = environment.getOrDefault("BROWSER", "");
        if (!chosen.isBlank()) return Optional.of(new Browser(chosen));
        if (System.getProperty("os.name", "").startsWith("Mac") && !environment.containsKey("SSH_CONNECTION"))
            return Optional.of(new Browser("open"));
        return environment.containsKey("DISPLAY") || environment.containsKey("WAYLAND_DISPLAY")
                ? Optional.of(new Browser("xdg-open"))
                : Optional.empty();
    }

    /**
     * Every user of a machine can see a program's arguments. So the browser is given a file that only this user can read, and
     * that leads on to the address. Nothing tells when it has been read: it is removed after the given time, which this waits for.
     *
     * @return false if the program cannot be started, or fails
     */
    public boolean open(String address, Duration timeToOpen) {
        try {
            Path page = Files.createTempFile("muster-console-", ".html");
            page.toFile().deleteOnExit();
            try {
                Files.writeString(page, leadingTo(address));
                return show(page, timeToOpen);
            } finally {
                Files.deleteIfExists(page);
            }
        } catch (IOException unusable) {
            return false;
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private boolean show(Path page, Duration timeToOpen) throws IOException, InterruptedException {
        long end = System.nanoTime() + timeToOpen.toNanos();
        Process process = new ProcessBuilder(program, page.toUri().toString())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        if (process.waitFor(timeToOpen.toNanos(), TimeUnit.NANOSECONDS) && process.exitValue() != 0) return false;
        TimeUnit.NANOSECONDS.sleep(end - System.nanoTime());
        return true;
    }

    private static String leadingTo(String address) {
        String quoted = address.replace("&", "&amp;").replace("\"", "&quot;");
        return """
                <!doctype html>
                <meta charset="utf-8">
                <meta http-equiv="refresh" content="0; url=%1$s">
                <title>Muster</title>
                <a href="%1$s">Open the Muster console</a>
                """.formatted(quoted);
    }
}
