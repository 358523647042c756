package dev.muster.format;

import dev.muster.model.InvalidField;
import dev.muster.model.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the environment of an Orka workload, whose items are {@code K=V}, {@code {name: K, value: V}} or {@code {K: V}}. */
final class OrkaEnvironment {
    private final Findings findings;
    private final Map<String, Run.Variable> variables = new LinkedHashMap<>();

    private OrkaEnvironment(Findings findings) {
        this.findings = findings;
    }

    /** The items that have errors are left out. */
    static List<Run.Variable> read(List<Node> items, Findings findings) {
        var environment = new OrkaEnvironment(findings);
        for (int i = 0; i < items.size() && !findings.isFull(); i++)
            environment.take("workload.environment[" + i + "]", items.get(i));
        return List.copyOf(environment.variables.values());
    }

    private void take(String path, Node item) {
        if (item instanceof Node.Fields fields) takeObject(path, fields);
        else if (item instanceof Node.Text text && text.text().contains("=")) {
            String[] parts = text.text().split("=", 2);
            add(path, item.place(), parts[0], parts[1]);
        } else findings.error(item.place(), path, "must be NAME=value, or a mapping such as {name: NAME, value: text}");
    }

    private void takeObject(String path, Node.Fields fields) {
        Node name = fields.find("name") == null ? fields.find("key") : fields.find("name");
        boolean hasValue = fields.entries().keySet().stream().anyMatch("value"::equalsIgnoreCase);
        if (name instanceof Node.Text text && hasValue && fields.entries().size() == 2)
            add(path, name.place(), text.text(), fields.find("value"));
        else fields.entries().forEach((key, entry) -> add(path, entry.place(), key, fields.get(key)));
    }

    private void add(String path, Place place, String name, @Nullable Node value) {
        if (value == null) add(path, place, name, "");
        else if (value instanceof Node.Text text) add(path, place, name, text.text());
        else findings.error(value.place(), path, "has a value that is " + value.shape() + "; put it in quotes");
    }

    private void add(String path, Place place, String name, String value) {
        try {
            var variable = new Run.Variable(name.strip(), value);
            if (variables.put(variable.name(), variable) != null)
                findings.warn(path, "sets " + variable.name() + " again, and the last value is used");
        } catch (InvalidField e) {
            findings.error(place, path, "has a name that " + e.getMessage());
        }
    }
}
