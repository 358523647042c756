package dev.muster.operations;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** A program of the machine's, run to its end. The output has both of its streams. */
record Program(int status, String output) {
    static Program run(String input, ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.redirectErrorStream(true).start();
        try (var in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Program(process.waitFor(), output);
    }

    static Program run(String... command) throws IOException, InterruptedException {
        return run("", new ProcessBuilder(command));
    }

    String ok() {
        assertThat(status).as(output).isZero();
        return output;
    }
}
