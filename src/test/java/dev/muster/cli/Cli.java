package dev.muster.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the program in this process, with an environment of its own. */
public record Cli(Map<String, String> environment) {
    public record Result(int status, String out, String err) {
        /** Standard output, after checking that all went well. */
        public String ok() {
            assertThat(status).as("exit status; standard error was:%n%s", err).isZero();
            return out;
        }

        /** Standard error, after checking the status, and that it holds no stack trace. */
        public String failedWith(int expected) {
            assertThat(status)
                    .as("exit status; the output was:%n%s%s", out, err)
                    .isEqualTo(expected);
            assertThat(err).doesNotContain("Exception", "\tat ");
            return err;
        }

        public Document json() {
            return Document.parse(ok()).orElseThrow();
        }
    }

    /** The words of the line are its arguments. */
    public Result run(String line, String... more) {
        return feed("", line, more);
    }

    Result feed(String input, String line, String... more) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = Main.run(
                new Shell(new ByteArrayInputStream(input.getBytes(UTF_8)), new Terminal(out, err, false), environment),
                Stream.concat(Pattern.compile(" ").splitAsStream(line).filter(word -> !word.isEmpty()), Stream.of(more))
                        .toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
