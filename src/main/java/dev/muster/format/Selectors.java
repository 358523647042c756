package dev.muster.format;

import dev.muster.model.InvalidField;
import dev.muster.model.LabelTest;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Require;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Label selectors, as in Kubernetes: {@code tier=edge,zone notin (a,b),!spare}. */
public final class Selectors {
    private static final int LONGEST = 8192;
    private static final int MOST_TERMS = 50;
    private static final String WORD = "[^\\s!=(),]";
    private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*+(" + WORD + "++)");
    private static final Pattern EQUALITY = Pattern.compile("(" + WORD + "++)\\s*+(==?|!=)\\s*+(" + WORD + "*+)");
    private static final Pattern MEMBERSHIP =
            Pattern.compile("(?i)(" + WORD + "++)\\s++(in|notin)\\s*+\\(([^()]*+)\\)");

    private Selectors() {}

    /** A blank selector has no terms, and so selects everything. */
    public static Outcome<List<LabelTest>> parse(String selector) {
        if (selector.isBlank()) return new Outcome.Ok<>(List.of());
        try {
            Require.that(selector.length() <= LONGEST, "", "must be at most " + LONGEST + " characters");
            List<String> terms = terms(selector);
            Require.that(terms.size() <= MOST_TERMS, "", "must have at most " + MOST_TERMS + " terms");
            return new Outcome.Ok<>(terms.stream().map(Selectors::test).toList());
        } catch (InvalidField e) {
            return new Outcome.Refused<>(
                    Problem.invalid(
                            "selector",
                            Wording.clipped(String.valueOf(e.getMessage()), 300),
                            "Join terms such as key=value, key!=value, key in (a,b), key notin (a,b), key and !key with commas."));
        }
    }

    private static List<String> terms(String selector) {
        var terms = new ArrayList<String>();
        boolean inSet = false;
        int start = 0;
        for (int i = 0; i < selector.length(); i++) {
            char c = selector.charAt(i);
            if (c == '(' || c == ')') inSet = c == '(';
            else if (c == ',' && !inSet) {
                terms.add(selector.substring(start, i).strip());
                start = i + 1;
            }
        }
        terms.add(selector.substring(start).strip());
        return terms;
    }

    private static LabelTest test(String term) {
        Matcher parts = PRESENCE.matcher(term);
        if (parts.matches())
            return new LabelTest(parts.group(2), List.of(), !parts.group(1).isEmpty());
        parts = EQUALITY.matcher(term);
        if (parts.matches())
            return new LabelTest(
                    parts.group(1), List.of(parts.group(3)), parts.group(2).equals("!="));
        parts = MEMBERSHIP.matcher(term);
        if (!parts.matches() || parts.group(3).isBlank())
            throw new InvalidField("", "has a term that cannot be read: " + Wording.quoted(term));
        List<String> values =
                Arrays.stream(parts.group(3).split(",", -1)).map(String::strip).toList();
        return new LabelTest(parts.group(1), values, parts.group(2).equalsIgnoreCase("notin"));
    }
}
