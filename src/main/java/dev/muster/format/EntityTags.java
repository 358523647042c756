package dev.muster.format;

import dev.muster.core.Terms;
import dev.muster.model.Metadata;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The HTTP spelling of {@link Terms.Tag}: {@code "UID.GENERATION"}. */
public final class EntityTags {
    private static final Pattern LISTED = Pattern.compile("\\G[\\s,]*+((?:W/)?\"[^\"]*+\")[\\s,]*+");
    private static final Pattern OURS = Pattern.compile("\"(.+)\\.([0-9]{1,18})\"");

    /** Stands for a weak tag or a stranger's, which is well formed and matches nothing. */
    private static final Terms.Tag FOREIGN = new Terms.Tag("", -1);

    private EntityTags() {}

    public static String of(Metadata metadata) {
        return "\"" + metadata.uid() + "." + metadata.generation() + "\"";
    }

    /** The field is what a refusal calls the text. */
    public static Outcome<Terms.Precondition> parse(String field, String ifMatch) {
        if (ifMatch.strip().equals("*")) return new Outcome.Ok<>(new Terms.Precondition(List.of()));
        var tags = new ArrayList<Terms.Tag>();
        int end = 0;
        Matcher listed = LISTED.matcher(ifMatch);
        while (listed.find()) {
            Matcher ours = OURS.matcher(listed.group(1));
            tags.add(ours.matches() ? new Terms.Tag(ours.group(1), Long.parseLong(ours.group(2))) : FOREIGN);
            end = listed.end();
        }
        if (tags.isEmpty() || end < ifMatch.length()) {
            return new Outcome.Refused<>(Problem.invalid(
                    field,
                    "must be * or a list of quoted tags, but is not: " + ifMatch,
                    "Send the ETag of a GET as it came, with its quotes."));
        }
        return new Outcome.Ok<>(new Terms.Precondition(tags));
    }
}
