package dev.muster.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A refusal: a stable code, the cause with its values, and what to do about it. */
public record Problem(ErrorCode code, String detail, String remedy, List<FieldError> errors) {
    /** One bad field. File, line and column are given where they are known, and count from 1. */
    public record FieldError(
            String path,
            String message,
            @Nullable String file,
            @Nullable Integer line,
            @Nullable Integer column) {
        public FieldError(String path, String message) {
            this(path, message, null, null, null);
        }
    }

    public Problem {
        errors = List.copyOf(errors);
    }

    public Problem(ErrorCode code, String detail, String remedy) {
        this(code, detail, remedy, List.of());
    }

    public static Problem invalid(String path, String message, String remedy) {
        return new Problem(
                ErrorCode.INVALID, path + " " + message + ".", remedy, List.of(new FieldError(path, message)));
    }

    public static Problem notFound(Kind kind, Key key) {
        return new Problem(
                ErrorCode.NOT_FOUND,
                "%s %s does not exist%s."
                        .formatted(
                                Spelling.of(kind),
                                key.name(),
                                kind.namespaced() ? " in namespace " + key.namespace() : ""),
                "Run `muster get %s%s` to see those that do.".formatted(kind.plural(), kind.namespaced() ? " -A" : ""));
    }

    @Derived
    public int status() {
        return code.status();
    }

    @Derived
    public String title() {
        return code.name().charAt(0)
                + code.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
