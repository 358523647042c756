package dev.muster.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.MachineMark;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request of a Query API, as it is put together. */
final class Query {
    private final String action;
    private final Map<String, String> fields = new LinkedHashMap<>();
    private int filters;
    private int tagged;

    /** One for EC2. */
    Query(String action) {
        this(action, "2016-11-15");
    }

    Query(String action, String version) {
        this.action = action;
        with("Action", action).with("Version", version);
    }

    String action() {
        return action;
    }

    /** A value that is null is left out. A field that is given again is replaced. */
    Query with(String name, @Nullable Object value) {
        if (value != null) fields.put(name, value.toString());
        return this;
    }

    Query withEach(String name, List<String> values) {
        for (int i = 0; i < values.size(); i++) with(name + "." + (i + 1), values.get(i));
        return this;
    }

    /** Only what has one of these values, in which nothing is a wildcard. */
    Query where(String name, String... values) {
        String filter = "Filter." + ++filters;
        return with(filter + ".Name", name)
                .withEach(
                        filter + ".Value",
                        Stream.of(values)
                                .map(value -> value.replaceAll("[\\\\*?]", "\\\\$0"))
                                .toList());
    }

    /** Tags what this call makes of that type. */
    Query marking(String type, MachineMark mark, String name) {
        String tags = "TagSpecification." + ++tagged;
        return with(tags + ".ResourceType", type)
                .with(tags + ".Tag.1.Key", MachineMark.KEY)
                .with(tags + ".Tag.1.Value", mark.text())
                .with(tags + ".Tag.2.Key", "Name")
                .with(tags + ".Tag.2.Value", name);
    }

    String form() {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
