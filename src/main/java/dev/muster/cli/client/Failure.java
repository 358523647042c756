package dev.muster.cli.client;

import dev.muster.format.Json;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something was refused or failed. It ends the program with status 1, unless a command has a use for it. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Stands for the HTTP status when the server gave no answer. */
    private static final int NO_ANSWER = -1;

    private final int status;
    private final String detail;
    private final transient List<String> particulars;
    private final String remedy;

    private Failure(int status, String detail, List<String> particulars, String remedy) {
        super(detail);
        this.status = status;
        this.detail = detail;
        this.particulars = List.copyOf(particulars);
        this.remedy = remedy;
    }

    public Failure(String detail, List<String> particulars, String remedy) {
        this(0, detail, particulars, remedy);
    }

    public Failure(String detail, String remedy) {
        this(detail, List.of(), remedy);
    }

    static Failure noAnswer(String detail, String remedy) {
        return new Failure(NO_ANSWER, detail, List.of(), remedy);
    }

    static Failure answered(int status, String detail, String remedy) {
        return new Failure(status, detail, List.of(), remedy);
    }

    public static Failure of(Document problem) {
        String detail = problem.text("detail");
        List<Document> errors = problem.list("errors");
        List<String> fields = errors.stream().map(Failure::fieldError).toList();
        int status = (int) problem.number("status");
        String first = errors.isEmpty() ? "" : errors.get(0).text("message");
        if (first.isEmpty() || !detail.contains(first))
            return new Failure(status, detail, fields, problem.text("remedy"));

        // The detail quotes the first error, which is to be shown only once.
        String rest = detail.substring(detail.indexOf(first) + first.length()).replaceFirst("^[.\\s]+", "");
        if (errors.size() > 1)
            return new Failure(status, rest.isEmpty() ? detail : rest, fields, problem.text("remedy"));
        String line = errors.get(0).has("line")
                ? (fields.get(0) + (first.endsWith("?") ? " " : ". ") + rest).strip()
                : detail;
        return new Failure(status, line, List.of(), problem.text("remedy"));
    }

    /** The value, or else throws the refusal in the words that a server's would have. */
    public static <T> T unless(Outcome<T> outcome) {
        return outcome.fold(value -> value, problem -> {
            throw of(problem);
        });
    }

    public static Failure of(Problem problem) {
        return of(Document.parse(Json.show(problem)).orElseThrow());
    }

    /** In the form that editors can jump to: {@code fleet.yaml:12:3: spec.price must be a number}. */
    private static String fieldError(Document error) {
        String place = Stream.of("file", "line", "column")
                .map(error::text)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(":"));
        // A body of one line and no file was most likely made from options.
        if (error.text("file").isEmpty()) place = error.number("line") > 1 ? "line " + place : "";
        return (place.isEmpty() ? "" : place + ": ") + (error.text("path") + " " + error.text("message")).strip();
    }

    public boolean is(ErrorCode code) {
        return status == code.status();
    }

    /** Whether the same request may well succeed later: the server is away, starting or busy. */
    public boolean isPassing() {
        return status == NO_ANSWER || is(ErrorCode.OVERLOADED) || is(ErrorCode.UNAVAILABLE);
    }

    /** Whether a proxy in front of the server says that it cannot reach it. */
    boolean isFromGateway() {
        return status == 502 || status == 504;
    }

    public String detail() {
        return detail;
    }

    /** The cause, its particulars and the remedy, with the label in front. */
    public List<String> lines(String label) {
        var lines = new ArrayList<String>();
        lines.add(label + detail);
        particulars.forEach(particular -> lines.add("  " + particular));
        if (!remedy.isEmpty()) lines.add(remedy);
        return lines;
    }
}
