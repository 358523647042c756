package dev.muster.cli.terminal;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands in for standard error where that must be all JSON: each line becomes an event of the log. */
public final class LoggedLines extends OutputStream {
    private static final Logger LOG = LoggerFactory.getLogger(LoggedLines.class);

    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean failed;

    @Override
    public void write(int next) {
        if (next != '\n') {
            line.write(next);
            return;
        }
        String text = line.toString(StandardCharsets.UTF_8);
        line.reset();
        // An error ends the program, and the lines after it are its details and remedy.
        failed |= text.startsWith("error: ");
        if (failed) LOG.error("{}", text.replaceFirst("^error: ", ""));
        else if (text.startsWith("warning: ")) LOG.warn("{}", text.substring("warning: ".length()));
        else LOG.info("{}", text);
    }
}
