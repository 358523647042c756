package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.cli.terminal.Table;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Events as a table of the past, or as lines that come one at a time. */
public final class EventView {
    private EventView() {}

    public static Table table(List<Document> events, boolean subjects, Instant now) {
        var table = new Table("REVISION", "AGE", "TYPE", "SUBJECT", "BY", "MESSAGE");
        for (Document event : events)
            table.add(
                    event.text("revision"),
                    Figures.age(event.text("time"), now),
                    event.text("type"),
                    subjects ? subject(event) : "",
                    event.text("actor"),
                    event.text("message"));
        return table;
    }

    public static String line(Document event, ZoneId zone) {
        String time = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT)
                .withZone(zone)
                .format(Instant.parse(event.text("time")));
        return "%s  %-24s  %-28s  %s"
                .formatted(time, event.text("type"), subject(event), event.text("message"))
                .stripTrailing();
    }

    private static String subject(Document event) {
        return event.has("kind")
                ? Target.label(event.text("kind"), event.text("namespace"), event.text("name"))
                : "fleet";
    }
}
