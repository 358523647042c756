package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.format.Unreadable.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Reads on past broken YAML, so that one try shows all of a file's errors. A document is parsed again without the line
 * that broke it, and what is left is handed over while the findings doubt it. Such a source is always refused.
 */
final class YamlSalvage {
    /** A longer text is not worth holding and parsing several times. */
    private static final int LONGEST_TEXT = 2_000_000;

    private static final int MOST_ROUNDS = 8;
    private static final Pattern DIVIDER = Pattern.compile("---(\\s.*)?");
    private static final Pattern OPENS_BLOCK = Pattern.compile("^\\s*-|[:|>\\[{][-+]?\\s*+(#|$)|&");

    private final SourceText text;
    private final Findings findings;
    private final Consumer<Node> documents;
    private String[] lines = {};
    private int lastHandedOver;
    private boolean explained;

    private YamlSalvage(SourceText text, Findings findings, Consumer<Node> documents) {
        this.text = text;
        this.findings = findings;
        this.documents = documents;
    }

    /** As {@link YamlTree#parse}, which is all that it does with a sound text. */
    static void parse(SourceText text, Findings findings, Consumer<Node> documents) {
        var salvage = new YamlSalvage(text, findings, documents);
        try {
            YamlTree.parse(text, findings, salvage::handOver);
        } catch (Unreadable cause) {
            if (cause.fault() == Fault.FATAL || text.length() > LONGEST_TEXT) throw cause;
            salvage.readTheRest();
            if (!salvage.explained) throw cause;
        }
    }

    private void handOver(Node document) {
        if (!(document instanceof Node.Null)) lastHandedOver = document.place().line();
        documents.accept(document);
    }

    private void readTheRest() {
        lines = text.whole().split("\n", -1);
        int start = 0;
        for (int end = 1; end <= lines.length && !findings.isFull(); end++) {
            if (lines[end - 1].startsWith("%YAML") || lines[end - 1].startsWith("%TAG")) lines[end - 1] = "";
            if (end < lines.length && !DIVIDER.matcher(lines[end]).matches()) continue;
            if (end >= lastHandedOver) {
                List<Node> found = mended(start, end);
                if (start >= lastHandedOver) found.forEach(documents);
                findings.doubt(false);
            }
            start = end;
        }
    }

    /** What can be read between two indexes of the lines. */
    private List<Node> mended(int start, int end) {
        int lastCulprit = 0;
        for (int round = 0; round < MOST_ROUNDS && !findings.isFull(); round++) {
            findings.leaveAll();
            var found = new ArrayList<Node>();
            try {
                YamlTree.parse(piece(start, end), findings, found::add);
                return found;
            } catch (Unreadable cause) {
                if (cause.fault() == Fault.FATAL) throw cause;
                if (round == 0 || (cause.fault() != Fault.SYNTAX && cause.culprit() > lastCulprit))
                    findings.brokenOff(cause);
                explained = true;
                findings.leaveAll();
                findings.doubt(true);
                lastCulprit = Math.max(lastCulprit, cause.culprit());
                if (cause.culprit() > end) break;
                if (cause.fault() == Fault.TAB) leaveOutTabs(cause.culprit() - 1, end);
                else leaveOut(cause.culprit() - 1, indent(lines[cause.culprit() - 1]), end);
            }
        }
        return List.of();
    }

    private SourceText piece(int start, int end) {
        String piece = String.join("\n", Arrays.asList(lines).subList(start, end)) + (end < lines.length ? "\n" : "");
        return new SourceText(new Source(text.file(), piece.getBytes(UTF_8)), start + 1);
    }

    /** All in one round, since whoever indents one line with a tab often indents all so. */
    private void leaveOutTabs(int first, int end) {
        for (int i = first + 1; i < end && !findings.isFull(); i++) {
            if (isTabbed(i)) findings.brokenOff(YamlErrors.tab(text.place(i, 0)));
        }
        for (int i = first; i < end; i++) {
            if (i > first && !isTabbed(i)) continue;
            // Nobody knows how wide the tab was, so the next line tells how deep its block is.
            boolean opens = i + 1 < end && OPENS_BLOCK.matcher(lines[i]).find();
            if (opens) leaveOut(i, Math.max(0, indent(lines[i + 1]) - 1), end);
            else lines[i] = "";
        }
    }

    private boolean isTabbed(int index) {
        return lines[index].startsWith("\t") && !lines[index].isBlank();
    }

    /** With the lines under it, which would pass for part of the entry before. No line moves. */
    private void leaveOut(int index, int indent, int end) {
        lines[index] = "";
        for (int i = index + 1; i < end && (lines[i].isBlank() || indent(lines[i]) > indent); i++) lines[i] = "";
    }

    private static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }
}
