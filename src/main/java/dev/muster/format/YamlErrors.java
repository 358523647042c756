package dev.muster.format;

import java.util.Optional;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;

/** Says what a YAML parser's complaint most likely means. It never repeats the text, which may be a secret. */
final class YamlErrors {
    private static final String BROKEN = "the YAML is broken: ";

    private YamlErrors() {}

    static Unreadable explain(RuntimeException failure, SourceText text, Place lastRead) {
        if (failure instanceof ReaderException bad) {
            return Unreadable.syntax(
                    text.placeOf(bad.getCodePoint()),
                    "the text has the control character U+%04X; remove it".formatted(bad.getCodePoint()));
        }
        if (!(failure instanceof MarkedYamlEngineException marked))
            return Unreadable.syntax(lastRead, BROKEN + "a directive or an escape after this place is not valid");
        String problem = String.valueOf(marked.getProblem());
        // A key without its colon is noticed only on the next line.
        Optional<Mark> mark = problem.contains("expected ':'") ? marked.getContextMark() : marked.getProblemMark();
        Place place = mark.map(at -> text.place(at.getLine(), at.getColumn())).orElse(lastRead);
        String line = text.line(place.line());
        int opened = marked.getContextMark()
                .map(at -> text.place(at.getLine(), 0).line())
                .orElse(place.line());
        String context = String.valueOf(marked.getContext());
        String indent = line.substring(0, line.length() - line.stripLeading().length());
        boolean unclosed = context.contains("flow mapping")
                || context.contains("flow sequence")
                || context.contains("a quoted scalar");
        if (problem.contains("TAB") || (indent.contains("\t") && !unclosed)) return tab(place);
        String reason = BROKEN + cause(context, problem, line, opened);
        return unclosed
                ? new Unreadable(place, reason, Unreadable.Fault.UNCLOSED, opened)
                : Unreadable.syntax(place, reason);
    }

    static Unreadable tab(Place place) {
        return new Unreadable(place, BROKEN + "it has a tab; use spaces", Unreadable.Fault.TAB, place.line());
    }

    private static String cause(String context, String problem, String line, int opened) {
        if (line.stripLeading().startsWith("\u00a0")) return "it is indented with no-break spaces; use plain spaces";
        if (line.contains(PastedText.COLON_AND_NO_BREAK_SPACE)) return PastedText.USE_PLAIN_SPACE;
        if (problem.contains("escape") || context.contains("double-quoted"))
            return "a text has an unknown escape; write a backslash as \\\\, or use single quotes";
        if (context.contains("quoted scalar")) return "the quote on line " + opened + " is never closed";
        if (context.contains("flow mapping"))
            return "a ',' is missing, or the '{' on line " + opened + " needs its '}'";
        if (context.contains("flow sequence"))
            return "a ',' is missing, or the '[' on line " + opened + " needs its ']'";
        if (context.contains("flow node")) return "a value or a closing bracket is missing here";
        if (problem.contains("expected ':'")) return "this line needs a ':' and a space after its key";
        if (problem.contains("mapping values"))
            return "a ':' cannot stand here; check the indentation and the ':' of the line before, or put text with ': ' in quotes";
        if (problem.contains("document start"))
            return "there is more after the end of the document; check the indentation, or put --- between documents";
        if (problem.contains("block end"))
            return "this does not line up with the block that starts on line " + opened
                    + "; check the indentation and the quotes";
        return "this character cannot stand here; put text that starts with punctuation in quotes";
    }
}
