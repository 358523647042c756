package dev.muster.service.rest;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A header of the form {@code value; name=word; name="text"}. The value and the names are in lower case. */
record HeaderValue(String value, Map<String, String> parameters) {
    private static final Pattern PARAMETER =
            Pattern.compile(";\\s*+([^=;\\s]++)\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^;\\s]*+))");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])");

    static HeaderValue parse(String header) {
        int end = header.indexOf(';');
        if (end < 0) return new HeaderValue(header.strip().toLowerCase(Locale.ROOT), Map.of());
        var parameters = new HashMap<String, String>();
        Matcher found = PARAMETER.matcher(header);
        while (found.find()) {
            parameters.put(
                    found.group(1).toLowerCase(Locale.ROOT),
                    found.group(2) == null
                            ? found.group(3)
                            : ESCAPE.matcher(found.group(2)).replaceAll("$1"));
        }
        return new HeaderValue(header.substring(0, end).strip().toLowerCase(Locale.ROOT), parameters);
    }
}
