package dev.muster.format;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an Orka workload said that a spec has no place for. It is kept in annotations, so that it can be shown again.
 * Users can edit those, so any content is taken.
 */
record OrkaNotes(String version, String kind, String registry, String image, List<String> networks) {
    static final String VERSION = "1";
    static final String KIND = "container";

    private static final String PREFIX = "orka/";

    static OrkaNotes from(Map<String, String> annotations) {
        return new OrkaNotes(
                annotations.getOrDefault(PREFIX + "version", VERSION),
                annotations.getOrDefault(PREFIX + "kind", KIND),
                annotations.getOrDefault(PREFIX + "registry", "docker"),
                annotations.getOrDefault(PREFIX + "image", ""),
                annotations.getOrDefault(PREFIX + "networks", "").lines().toList());
    }

    Map<String, String> annotations() {
        var annotations = new HashMap<>(Map.of(
                PREFIX + "version", version,
                PREFIX + "kind", kind,
                PREFIX + "registry", registry,
                PREFIX + "image", image,
                PREFIX + "networks", String.join("\n", networks)));
        annotations.values().removeIf(String::isEmpty);
        return annotations;
    }

    /** The image without the registry that was put before it, unless the workload has another image by now. */
    String imageAsGiven(String current) {
        return OrkaRegistry.named(registry)
                        .filter(known -> known.qualify(image).equals(current))
                        .isPresent()
                ? image
                : current;
    }
}
