package dev.muster.format;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** Reads RFC 3339 times. */
public final class Times {
    private static final Pattern UTC = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?Z");
    private static final int FRACTION = 20;

    private Times() {}

    /** Throws {@link dev.muster.model.InvalidField}. */
    public static Instant parse(String text) {
        try {
            return UTC.matcher(text).matches()
                    ? utc(text)
                    : OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant();
        } catch (DateTimeException e) {
            throw Quantities.invalid("must be a time with its zone, such as 2030-01-31T12:00:00Z", text);
        }
    }

    /** Every stored resource has a time in this form, and the JDK's general parser is slow. */
    private static Instant utc(String text) {
        int nanos = 0;
        for (int i = FRACTION; i < FRACTION + 9; i++)
            nanos = nanos * 10 + (i < text.length() - 1 ? text.charAt(i) - '0' : 0);
        return LocalDateTime.of(
                        digits(text, 0, 4),
                        digits(text, 5, 7),
                        digits(text, 8, 10),
                        digits(text, 11, 13),
                        digits(text, 14, 16),
                        digits(text, 17, 19),
                        nanos)
                .toInstant(ZoneOffset.UTC);
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
