package dev.muster.model;

import java.util.List;
import java.util.Map;

/**
 * One term of a label selector. With no values it asks whether the label is there, else whether it has one of them.
 * Negated, it also passes when the label is absent.
 */
public record LabelTest(String key, List<String> values, boolean negated) {
    public LabelTest {
        Require.labels("selector", Map.of(key, ""));
        values.forEach(value -> Require.labels("selector", Map.of(key, value)));
        values = List.copyOf(values);
    }
}
