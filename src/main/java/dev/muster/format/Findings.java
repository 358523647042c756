package dev.muster.format;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with some input, and keeps track of the path that the reader is at. */
final class Findings {
    static final int MOST_ERRORS = 100;
    private static final int MOST_WARNINGS = 50;

    private record Mistake(Place place, String path, String message) {}

    private final List<Object> steps = new ArrayList<>();
    private final List<Mistake> mistakes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Mistake> suspects = new ArrayList<>();
    private int count;
    private int unlisted;
    private boolean doubting;
    private int warningCount;
    private long held;

    /** Goes down into a key (a string) or a list's item (an integer). */
    void enter(Object step) {
        steps.add(step);
    }

    void leave() {
        steps.remove(steps.size() - 1);
    }

    /** The field is a path from where the reader is, and may be empty. The message reads on from it. */
    void error(Place place, String field, String message) {
        if (doubting) unlisted++;
        else sureError(place, field, message);
    }

    /** For an error that holds whatever else the document says, so that it is listed even while {@link #doubt}ing. */
    void sureError(Place place, String field, String message) {
        if (isFull()) {
            count++;
            return;
        }
        var mistake = new Mistake(place, path(field), Wording.clipped(message, 600));
        // A broken document is parsed more than once.
        if (mistakes.contains(mistake)) unlisted++;
        else if (++count <= MOST_ERRORS) mistakes.add(mistake);
    }

    /** For what is no reason to refuse the input, but is listed when that is refused: it may be the cause. */
    void suspect(Place place, String field, String message) {
        if (suspects.size() < MOST_ERRORS) suspects.add(new Mistake(place, path(field), message));
    }

    /** Set while what is left of a broken document is read, since most errors there may only be due to the gaps. */
    void doubt(boolean on) {
        doubting = on;
    }

    boolean isDoubting() {
        return doubting;
    }

    /** Goes back to the top, after a parse that has ended halfway down. */
    void leaveAll() {
        steps.clear();
    }

    /** Records why the rest of a source or document cannot be read. */
    void brokenOff(Unreadable cause) {
        leaveAll();
        sureError(cause.place(), "", cause.reason());
    }

    void warn(String field, String message) {
        if (++warningCount > MOST_WARNINGS) return;
        String warning = path(field) + " " + message + ".";
        held += ReadingLimits.valuesIn(warning.length());
        warnings.add(warning);
    }

    /** Counts values that stay in memory until all is read. Throws {@link Unreadable} when they are too many. */
    void hold(long values, Place place) {
        held += values;
        if (holdsTooMuch())
            throw new Unreadable(
                    place,
                    "the documents come to more than " + ReadingLimits.MOST_VALUES_IN_ALL
                            + " values in all; apply them in parts, or give the server a larger heap");
    }

    long held() {
        return held;
    }

    boolean holdsTooMuch() {
        return held > ReadingLimits.MOST_VALUES_IN_ALL;
    }

    /** The warnings since the last call. */
    List<String> takeWarnings() {
        if (warningCount > MOST_WARNINGS) warnings.add("And " + (warningCount - MOST_WARNINGS) + " more like these.");
        List<String> taken = List.copyOf(warnings);
        warnings.clear();
        warningCount = 0;
        return taken;
    }

    int errorCount() {
        return count + unlisted;
    }

    /** Whether reading on would only find errors that are not shown. */
    boolean isFull() {
        return count > MOST_ERRORS;
    }

    <T> Outcome<T> outcome(@Nullable T value) {
        return count == 0 ? new Outcome.Ok<>(Objects.requireNonNull(value)) : new Outcome.Refused<>(problem());
    }

    Problem problem() {
        for (Mistake suspect : suspects) {
            if (count < MOST_ERRORS) sureError(suspect.place(), suspect.path(), suspect.message());
        }
        List<String> files =
                mistakes.stream().map(mistake -> mistake.place().file()).toList();
        mistakes.sort(Comparator.<Mistake>comparingInt(
                        mistake -> files.indexOf(mistake.place().file()))
                .thenComparingInt(mistake -> mistake.place().line())
                .thenComparingInt(mistake -> mistake.place().column()));
        String more = isFull()
                ? " There are more than %d errors; the first %d are listed.".formatted(MOST_ERRORS, MOST_ERRORS)
                : count > 1 ? " There are " + count + " errors in all." : "";
        return new Problem(
                ErrorCode.INVALID,
                sentence(mistakes.get(0)) + more,
                count == 1 ? "Correct it and try again." : "Correct them and try again.",
                mistakes.stream().map(Findings::fieldError).toList());
    }

    private static String sentence(Mistake mistake) {
        String place = mistake.place().toString();
        return (place.isEmpty() ? "" : place + ": ")
                + (mistake.path().isEmpty() ? "" : mistake.path() + " ")
                + mistake.message()
                + (mistake.message().endsWith("?") ? "" : ".");
    }

    private static Problem.FieldError fieldError(Mistake mistake) {
        Place place = mistake.place();
        return new Problem.FieldError(
                mistake.path(),
                mistake.message(),
                place.file().isEmpty() ? null : Wording.clipped(place.file(), 200),
                place.line() == 0 ? null : place.line(),
                place.line() == 0 ? null : place.column());
    }

    private String path(String field) {
        var path = new StringBuilder();
        for (Object step : steps) {
            if (step instanceof String key)
                path.append(path.isEmpty() ? "" : ".").append(Wording.clipped(key, 80));
            else path.append('[').append(step).append(']');
        }
        if (!field.isEmpty() && !path.isEmpty()) path.append('.');
        return path + Wording.clipped(field, 160);
    }
}
