package dev.muster.format;

import dev.muster.model.Outcome;
import dev.muster.model.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the server's settings. No error repeats the value of a secret, even of one under a misspelt key. */
public final class SettingsReader {
    private static final Place COMMAND_LINE = Place.in("--set");
    private static final Pattern AFTER_KEY = Pattern.compile("(?s)([:=\\s]).+");

    private final Findings findings = new Findings();
    private final Node.Fields tree = Node.Fields.empty(Place.NOWHERE);
    private final Map<String, Place> inFile = new HashMap<>();

    private SettingsReader() {}

    /**
     * The defaults, overridden by the file, then by {@code MUSTER_*} variables, then by each {@code KEY=VALUE}. Variables
     * that name no setting, or are empty, are ignored.
     */
    public static Outcome<Settings> read(@Nullable Source file, Map<String, String> environment, List<String> sets) {
        var reader = new SettingsReader();
        Node.Fields document = file == null ? null : Trees.one(file, reader.findings);
        if (document != null) reader.takeSection("", document);
        new TreeMap<>(environment).forEach(reader::takeVariable);
        sets.forEach(reader::takeAssignment);
        return reader.findings.outcome(Codecs.read(reader.tree, Settings.class, Codec.Author.USER, reader.findings));
    }

    /** The defaults with each {@code KEY=VALUE} applied; throws IllegalArgumentException if one is wrong. */
    public static Settings with(String... sets) {
        return read(null, Map.of(), List.of(sets)).fold(settings -> settings, problem -> {
            throw new IllegalArgumentException(problem.detail());
        });
    }

    /** A file may nest its keys, or write them with dots. */
    private void takeSection(String prefix, Node.Fields section) {
        section.entries().forEach((name, entry) -> {
            String key = prefix + name;
            if (findings.isFull()) return;
            if (entry.value() instanceof Node.Fields inner
                    && SettingKeys.steps(key).isEmpty()
                    && (SettingKeys.isSection(key) || !inner.entries().isEmpty())) {
                takeSection(key + ".", inner);
                return;
            }
            if (entry.value() instanceof Node.Null && SettingKeys.isSection(key)) return;
            Place first = inFile.putIfAbsent(key, entry.place());
            if (first == null) set(key, entry.value(), entry.place());
            else
                findings.error(
                        entry.place(), shown(key), "is given twice, first on line " + first.line() + "; keep one");
        });
    }

    private void takeVariable(String variable, String value) {
        Place place = Place.in(variable);
        if (!value.isEmpty())
            SettingKeys.ofVariable(variable).ifPresent(key -> set(key, new Node.Text(value, true, place), place));
    }

    /** An empty value brings back the default. */
    private void takeAssignment(String assignment) {
        int equals = assignment.indexOf('=');
        if (equals < 0) {
            String key = SettingKeys.all().stream()
                    .filter(assignment::startsWith)
                    .findFirst()
                    .orElse("");
            findings.sureError(COMMAND_LINE, key, "must be written KEY=VALUE, as in collector.interval=5s");
            return;
        }
        String value = assignment.substring(equals + 1);
        set(
                assignment.substring(0, equals).strip(),
                value.isEmpty() ? new Node.Null(COMMAND_LINE) : new Node.Text(value, true, COMMAND_LINE),
                COMMAND_LINE);
    }

    private void set(String key, Node value, Place place) {
        List<String> steps = SettingKeys.steps(key);
        if (steps.isEmpty()) {
            String cause = SettingKeys.isSection(key)
                    ? "is a group of settings, and takes no value"
                    : "is not a known setting";
            String message = cause + "; did you mean " + SettingKeys.nearest(shown(key)) + "?";
            // In a broken file, a key that is far from any setting may only be under the wrong group.
            if (place.line() > 0 && Wording.meant(key, SettingKeys.all()).isEmpty())
                findings.error(place, shown(key), message);
            else findings.sureError(place, shown(key), message);
            return;
        }
        Node.Fields section = tree;
        for (String step : steps.subList(0, steps.size() - 1))
            section = (Node.Fields) section.entries()
                    .computeIfAbsent(step, absent -> new Node.Entry(Node.Fields.empty(place), place))
                    .value();
        String last = steps.get(steps.size() - 1);
        if (value instanceof Node.Null) section.entries().remove(last);
        else section.put(last, SettingKeys.isList(key) && value instanceof Node.Text text ? items(text) : value);
    }

    /** A variable or a flag gives a list with commas between its items, and may put brackets around it. */
    private static Node items(Node.Text list) {
        return new Node.Items(
                Pattern.compile("[,\\s]+")
                        .splitAsStream(list.text().replaceAll("^\\[(.*)]$", "$1"))
                        .filter(item -> !item.isEmpty())
                        .<Node>map(item -> new Node.Text(item, true, list.place()))
                        .toList(),
                list.place());
    }

    /** With a wrong separator, the value becomes part of the key. */
    private static String shown(String key) {
        return AFTER_KEY.matcher(key).replaceFirst("$1...");
    }
}
