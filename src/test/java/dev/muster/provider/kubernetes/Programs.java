package dev.muster.provider.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Runs the programs that set a cluster up. */
public final class Programs {
    private Programs() {}

    /** Its standard output. A program that is missing or fails, fails the test. */
    public static String run(Map<String, String> environment, String input, String... command) {
        try {
            Path errors = Files.createTempFile("muster-program", ".log");
            var builder = new ProcessBuilder(command).redirectError(errors.toFile());
            builder.environment().putAll(environment);
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            int status = process.waitFor();
            String complaint = Files.readString(errors);
            Files.delete(errors);
            assertThat(status).as("%s said: %s", command[0], complaint).isZero();
            return output;
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError("Cannot run " + command[0], failure);
        }
    }

    /** The words of the line are its arguments. */
    static String openssl(String input, String line) {
        return run(Map.of(), input, ("openssl " + line).split(" ", -1));
    }
}
