package dev.muster.model;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The tag on every machine and address that Muster makes. It is set in the call that makes the thing, so nothing is ever untagged.
 *
 * @param owner the uid of a cluster
 * @param uid that of an instance or a node, or the name of one of a cluster's addresses
 * @param reserved what Muster holds for it, so that this is not counted again as the use of others
 */
public record MachineMark(String installation, String owner, String uid, Resources reserved) {
    /** The name of the tag, where a cloud's tags have names. */
    public static final String KEY = "muster";
    /** What the text of every mark begins with. */
    public static final String PREFIX = "muster:";

    private static final int LONGEST = 255;
    private static final Pattern COUNTER = Pattern.compile("([\\w./-]+)=([0-9]{1,18})");

    /** At most 255 ASCII letters, digits and {@code :=/._-}. Counters that do not fit are left out. */
    public String text() {
        var text = new StringBuilder(PREFIX + installation + ":" + owner + ":" + uid);
        reserved.asMap().forEach((name, amount) -> {
            String counter = ":" + name + "=" + amount;
            if (text.length() + counter.length() <= LONGEST) text.append(counter);
        });
        return text.toString();
    }

    /** Empty for any other text. */
    public static Optional<MachineMark> parse(@Nullable String text) {
        if (text == null || !text.startsWith(PREFIX)) return Optional.empty();
        List<String> parts = List.of(text.split(":", -1));
        if (parts.size() < 4 || !parts.subList(1, 4).stream().allMatch(Require::isName)) return Optional.empty();
        var counters = new HashMap<String, Long>();
        for (String part : parts.subList(4, parts.size())) {
            Matcher counter = COUNTER.matcher(part);
            if (counter.matches()) counters.put(counter.group(1), Long.parseLong(counter.group(2)));
        }
        return Optional.of(new MachineMark(parts.get(1), parts.get(2), parts.get(3), Resources.of(counters)));
    }
}
