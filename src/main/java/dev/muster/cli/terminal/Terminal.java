package dev.muster.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;

/** Results go to standard output and all else to standard error: escaped, and in UTF-8 whatever the locale. */
public final class Terminal {
    /** A progress line that wraps cannot be taken back, so it is kept within the narrowest usual screen. */
    private static final int PROGRESS_WIDTH = 79;

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private String progress = "";

    /** On an interactive terminal, each progress line takes the place of the one before. */
    public Terminal(OutputStream out, OutputStream err, boolean interactive) {
        this.out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
        this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8));
        this.interactive = interactive;
    }

    /** One line of the result. */
    public synchronized void print(String line) {
        endProgress();
        out.write(Escapes.line(line) + "\n");
    }

    /** Many lines of the result, which keep their line ends and tabs. */
    public synchronized void printLines(String prefix, String text) {
        endProgress();
        text.lines().forEach(line -> out.write(Escapes.lineWithTabs(prefix + line) + "\n"));
    }

    /** One line that is no part of the result: a hint, a warning or an error. */
    public synchronized void note(String line) {
        endProgress();
        out.flush();
        err.write(Escapes.line(line) + "\n");
        err.flush();
    }

    /** Says how far the work is. A repeat of the last line is dropped. */
    public synchronized void progress(String line) {
        if (line.equals(progress)) return;
        if (interactive) {
            String safe = Escapes.line(line);
            out.flush();
            err.write("\r\033[K"
                    + (safe.length() > PROGRESS_WIDTH ? safe.substring(0, PROGRESS_WIDTH - 3) + "..." : safe));
            err.flush();
        } else {
            note(line);
        }
        progress = line;
    }

    /** Writes out what is buffered, and tells whether anybody still reads it. */
    public synchronized boolean flush() {
        endProgress();
        return !out.checkError();
    }

    private void endProgress() {
        if (interactive && !progress.isEmpty()) {
            err.write("\r\033[K");
            err.flush();
        }
        progress = "";
    }

    /** For help and other text of the program's own, which needs no escaping. */
    public PrintWriter rawOut() {
        return new PrintWriter(out, true);
    }

    public PrintWriter rawErr() {
        return new PrintWriter(err, true);
    }
}
