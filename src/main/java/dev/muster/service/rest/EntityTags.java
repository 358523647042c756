package dev.muster.service.rest;

import dev.muster.core.Terms;
import dev.muster.model.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The HTTP spelling of {@link Terms.Tag}: {@code "UID.GENERATION"}. */
final class EntityTags {
    private static final Pattern LISTED = Pattern.compile("\\G[\\s,]*+((?:W/)?\"[^\"]*+\")[\\s,]*+");
    private static final Pattern OURS = Pattern.compile("\"(.+)\\.([0-9]{1,18})\"");

    /** Stands for a weak tag or a stranger's, which is well formed and matches nothing. */
    private static final Terms.Tag FOREIGN = new Terms.Tag("", -1);

    private EntityTags() {}

    static String of(Metadata metadata) {
        return "\"" + metadata.uid() + "." + metadata.generation() + "\"";
    }

    static Terms.Precondition parse(String ifMatch) {
        if (ifMatch.strip().equals("*")) return new Terms.Precondition(List.of());
        var tags = new ArrayList<Terms.Tag>();
        int end = 0;
        Matcher listed = LISTED.matcher(ifMatch);
        while (listed.find()) {
            Matcher ours = OURS.matcher(listed.group(1));
            tags.add(ours.matches() ? new Terms.Tag(ours.group(1), Long.parseLong(ours.group(2))) : FOREIGN);
            end = listed.end();
        }
        if (tags.isEmpty() || end < ifMatch.length()) {
            throw Refusal.invalid(
                    "If-Match",
                    "must be * or a list of quoted tags, but is not: " + ifMatch,
                    "Send the ETag of a GET as it came, with its quotes.");
        }
        return new Terms.Precondition(tags);
    }
}
