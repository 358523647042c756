package dev.muster.provider.vsphere;

import dev.muster.provider.cloud.Xml;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A managed object with the properties that were asked for. One that is unset is absent. */
record Entity(Moref ref, Map<String, Xml> properties) {
    Entity {
        properties = Map.copyOf(properties);
    }

    /** vCenter escapes three characters in names. */
    String name() {
        return text("name")
                .replaceAll("(?i)%2f", "/")
                .replaceAll("(?i)%5c", "\\\\")
                .replace("%25", "%");
    }

    Optional<Xml> value(String path) {
        return Optional.ofNullable(properties.get(path));
    }

    String text(String path) {
        return value(path).map(Xml::text).orElse("");
    }

    boolean is(String path, String expected) {
        return text(path).equals(expected);
    }

    long number(String path, long otherwise) {
        return text(path).matches("-?[0-9]{1,18}") ? Long.parseLong(text(path)) : otherwise;
    }

    Optional<Moref> link(String path) {
        return value(path).map(Moref::of);
    }

    List<Xml> items(String path) {
        return value(path).map(Xml::children).orElse(List.of());
    }

    List<Moref> links(String path) {
        return items(path).stream().map(Moref::of).toList();
    }
}
