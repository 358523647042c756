package dev.muster.format;

import dev.muster.format.Codec.Author;
import dev.muster.format.RecordPlan.Field;
import dev.muster.model.InvalidField;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes one record from one mapping, or finds as many of its errors as can be told apart. */
final class RecordReading {
    private final RecordPlan plan;
    private final Node.Fields fields;
    private final Author author;
    private final Findings findings;
    private final @Nullable Object[] values;
    private final @Nullable String[] keys;
    private final boolean[] failed;
    private boolean whole = true;

    RecordReading(RecordPlan plan, Node.Fields fields, Author author, Findings findings) {
        this.plan = plan;
        this.fields = fields;
        this.author = author;
        this.findings = findings;
        int size = plan.components().size();
        values = new Object[size];
        keys = new String[size];
        failed = new boolean[size];
    }

    @Nullable
    Object read() {
        for (Map.Entry<String, Node.Entry> entry : fields.entries().entrySet()) {
            if (findings.isFull()) return null;
            int position = plan.position(entry.getKey());
            if (position < 0 && author != Author.MUSTER)
                position = unknown(entry.getKey(), entry.getValue().place());
            if (position >= 0) take(position, entry.getKey(), entry.getValue());
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) continue;
            Field field = plan.components().get(i);
            values[i] = field.fallback();
            if (field.required() && !failed[i]) {
                findings.error(fields.place(), spelled(field.name()), "is required");
                fail(i);
            }
        }
        return construct();
    }

    private void take(int position, String key, Node.Entry entry) {
        if (keys[position] != null) {
            findings.error(entry.place(), key, "is given twice, also as " + keys[position] + "; keep one");
            return;
        }
        keys[position] = key;
        if (entry.value() instanceof Node.Null) return;
        Field field = plan.components().get(position);
        if (author == Author.FOREIGN && !field.required() && isEmptyText(entry.value())) return;
        if (author == Author.FOREIGN && field.confidential()) SecretText.requireExact(entry.value(), key, findings);
        values[position] = field.codec().readAt(key, entry.value(), author, findings);
        if (values[position] == null) fail(position);
    }

    private static boolean isEmptyText(Node value) {
        return value instanceof Node.Text text && text.text().isBlank();
    }

    /** Gives the component that the key stands for, or -1. A misspelt one is still read, for the errors inside it. */
    private int unknown(String key, Place place) {
        if (author == Author.FOREIGN) {
            String folded = Wording.folded(key);
            for (String name : plan.names()) {
                if (name.replace("_", "").equalsIgnoreCase(folded)) return plan.position(name);
            }
        }
        if (author == Author.FOREIGN && SecretText.mayHoldASecret(key, fields)) {
            findings.warn(
                    "",
                    "has an entry that is ignored (" + place + "); write `key: value`, and put the value in quotes");
            return -1;
        }
        // One letter from cpu, but never a slip for it.
        boolean device = key.equalsIgnoreCase("gpu") && plan.position("devices") >= 0;
        Optional<String> meant = device ? Optional.empty() : Wording.meant(key, plan.names());
        String guess = meant.map(name -> "did you mean " + spelled(name) + "?").orElse("");
        if (author == Author.FOREIGN && meant.filter(this::isMissing).isEmpty()) {
            findings.warn(
                    key,
                    "is not a field that Muster can honour, and is ignored"
                            + (guess.isEmpty() ? "" : " (" + place + "; " + guess + ")"));
            if (meant.filter(this::isAbsent).isPresent())
                findings.suspect(place, key, "is not a known field; " + guess);
            return -1;
        }
        if (meant.isPresent()) findings.sureError(place, key, "is not a known field; " + guess);
        else findings.error(place, key, "is not a known field; " + (device ? "write devices: {gpu: 1}" : advice(key)));
        int position = meant.filter(name -> !fields.entries().containsKey(name))
                .map(plan::position)
                .orElse(-1);
        return position >= 0 && keys[position] == null ? position : -1;
    }

    /** In the style of the keys beside it, since other systems' formats take any. */
    private String spelled(String name) {
        boolean snake =
                author == Author.FOREIGN && fields.entries().keySet().stream().anyMatch(key -> key.contains("_"));
        return snake ? Wording.snakeCase(name) : name;
    }

    private boolean isMissing(String name) {
        return plan.components().get(plan.position(name)).required() && isAbsent(name);
    }

    private boolean isAbsent(String name) {
        return fields.find(Wording.folded(name)) == null;
    }

    private String advice(String key) {
        if (key.startsWith("\u00a0")) return "it is indented with no-break spaces; use plain spaces";
        if (key.contains(":")) return "put a space after the ':'";
        for (Field field : plan.components()) {
            if (field.codec() instanceof RecordCodec inner && inner.plan().position(key) >= 0)
                return "it may belong under " + field.name();
        }
        return plan.names().isEmpty() ? "remove it" : "the fields here are " + String.join(", ", plan.names());
    }

    /**
     * A constructor stops at its first complaint. To hear the others, it is called again with each bad component put
     * back to its fallback. A complaint that may be due to such a replacement is dropped.
     */
    private @Nullable Object construct() {
        while (true) {
            try {
                Object record = plan.construct(values);
                return whole ? record : null;
            } catch (InvalidField complaint) {
                String name = Node.firstStep(complaint.field());
                int position = plan.position(name);
                if (whole || standsAlone(position)) report(complaint, name, position);
                if (position < 0 || failed[position]) return null;
                fail(position);
                values[position] = plan.components().get(position).fallback();
            } catch (RuntimeException e) {
                // A required component has no fallback, and the constructor need not cope with its absence.
                if (whole) throw e;
                return null;
            }
        }
    }

    private boolean standsAlone(int position) {
        return position >= 0
                && !failed[position]
                && keys[position] != null
                && !(plan.components().get(position).codec() instanceof RecordCodec);
    }

    private void report(InvalidField complaint, String name, int position) {
        String key = position < 0 ? null : keys[position];
        String path = key == null ? complaint.field() : key + complaint.field().substring(name.length());
        findings.error(fields.placeOf(path), path, String.valueOf(complaint.getMessage()));
    }

    private void fail(int position) {
        failed[position] = true;
        whole = false;
    }
}
