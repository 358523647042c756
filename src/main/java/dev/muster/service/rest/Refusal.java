package dev.muster.service.rest;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;

/** Ends a request with a problem document, from any step of its handling. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_QUOTE = 100;

    private final transient Problem problem;

    Refusal(Problem problem) {
        super(problem.detail(), null, false, false);
        this.problem = problem;
    }

    Refusal(ErrorCode code, String detail, String remedy) {
        this(new Problem(code, detail, remedy));
    }

    static Refusal invalid(String path, String message, String remedy) {
        return new Refusal(Problem.invalid(path, message, remedy));
    }

    static <T> T unless(Outcome<T> outcome) {
        return outcome.fold(value -> value, problem -> {
            throw new Refusal(problem);
        });
    }

    static String quoted(String text) {
        return "\"" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "\"";
    }

    Problem problem() {
        return problem;
    }
}
