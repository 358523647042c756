package dev.muster.service.rest;

import dev.muster.model.InvalidField;
import dev.muster.model.Require;
import dev.muster.model.Spelling;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's query parameters, read by the contract's rules. Every method throws {@link Refusal} at a bad one. */
final class Query {
    private static final String REMEDY = "Correct the parameter. /docs describes them all.";

    private final Map<String, Signature.Rule> rules;
    private final SortedMap<String, String> values = new TreeMap<>();

    Query(Signature signature, @Nullable String query) {
        rules = signature.query();
        if (query == null) return;
        QueryStringDecoder.builder()
                .hasPath(false)
                .semicolonIsNormalChar(true)
                .build(query)
                .parameters()
                .forEach(this::take);
    }

    private void take(String name, List<String> given) {
        if (!rules.containsKey(name)) {
            throw Refusal.invalid(
                    name,
                    "is not a query parameter of this route",
                    rules.isEmpty()
                            ? "Leave it out: this route takes none."
                            : "Use only " + String.join(", ", rules.keySet()) + ".");
        }
        if (given.size() > 1) throw Refusal.invalid(name, "is given " + given.size() + " times", "Give it once.");
        if (given.get(0).indexOf('\0') >= 0) throw Refusal.invalid(name, "must not hold a NUL character", REMEDY);
        values.put(name, given.get(0));
    }

    static String checkedName(String parameter, String name) {
        try {
            Require.name(parameter, name);
            return name;
        } catch (InvalidField bad) {
            throw Refusal.invalid(parameter, String.valueOf(bad.getMessage()), REMEDY);
        }
    }

    static long checkedNumber(String parameter, String text, long least, long most) {
        String wanted = "must be a whole number "
                + (most == Long.MAX_VALUE ? "of " + least + " or more" : "from " + least + " to " + most);
        try {
            long number = Long.parseLong(text);
            if (number >= least && number <= most) return number;
            throw Refusal.invalid(parameter, wanted + ", was " + number, REMEDY);
        } catch (NumberFormatException notANumber) {
            throw Refusal.invalid(parameter, wanted + ", was " + Refusal.quoted(text), REMEDY);
        }
    }

    /** Those that were given, by name. */
    SortedMap<String, String> given() {
        return Collections.unmodifiableSortedMap(values);
    }

    /** An empty value counts as none, so that a loop over pages can start with {@code cursor=}. */
    @Nullable
    String text(String name) {
        String value = values.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    @Nullable
    String name(String parameter) {
        String value = values.get(parameter);
        return value == null ? null : checkedName(parameter, value);
    }

    /** One of the schema's enum, in the schema's spelling. */
    @Nullable
    String choice(String name) {
        String value = values.get(name);
        if (value == null) return null;
        List<String> choices = rule(name).choices();
        return choices.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        name,
                        "must be one of " + String.join(", ", choices) + "; was " + Refusal.quoted(value),
                        REMEDY));
    }

    <E extends Enum<E>> @Nullable E constant(String name, E[] constants) {
        String chosen = choice(name);
        return Stream.of(constants)
                .filter(each -> Spelling.of(each).equals(chosen))
                .findFirst()
                .orElse(null);
    }

    /** A bare {@code ?dryRun} is true. */
    boolean flag(String name) {
        String value = values.getOrDefault(name, "false");
        if (value.isEmpty() || value.equalsIgnoreCase("true")) return true;
        if (value.equalsIgnoreCase("false")) return false;
        throw Refusal.invalid(name, "must be true or false, was " + Refusal.quoted(value), REMEDY);
    }

    @Nullable
    Long number(String name) {
        Signature.Rule rule = rule(name);
        String value = values.getOrDefault(name, rule.fallback());
        return value == null ? null : checkedNumber(name, value, rule.minimum(), rule.maximum());
    }

    /** For a parameter whose schema has a default. */
    int count(String name) {
        return Math.toIntExact(Objects.requireNonNull(number(name), name));
    }

    private Signature.Rule rule(String name) {
        return Objects.requireNonNull(rules.get(name), name);
    }
}
