package dev.muster.format;

import dev.muster.model.Require;
import dev.muster.model.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys of the settings, such as {@code collector.interval}, as the {@link Settings} record gives them. */
final class SettingKeys {
    private static final String PREFIX = "MUSTER_";
    private static final Map<String, Codec> ALL = collect("", Codecs.of(Settings.class), new LinkedHashMap<>());

    private SettingKeys() {}

    /** Every key. One that takes any names below it, as {@code providers.map} does, counts once. */
    static List<String> all() {
        return ALL.keySet().stream()
                .filter(key -> !(ALL.get(key) instanceof RecordCodec))
                .toList();
    }

    /** Whether the key has others below it. */
    static boolean isSection(String key) {
        return ALL.get(key) instanceof RecordCodec || ALL.get(key) instanceof MapCodec;
    }

    static boolean isList(String key) {
        return ALL.get(key) instanceof ListCodec;
    }

    /** The steps from the top to a setting's value; empty if there is no such setting. */
    static List<String> steps(String key) {
        if (ALL.containsKey(key)) return isSection(key) ? List.of() : List.of(key.split("\\."));
        for (String map : all()) {
            if (isSection(map) && key.startsWith(map + ".") && Require.isName(key.substring(map.length() + 1)))
                return Stream.concat(Stream.of(map.split("\\.")), Stream.of(key.substring(map.length() + 1)))
                        .toList();
        }
        return List.of();
    }

    /** The key that a variable sets. Underscores are optional within a word: both HOLD_ABOVE and HOLDABOVE work. */
    static Optional<String> ofVariable(String variable) {
        if (!variable.startsWith(PREFIX)) return Optional.empty();
        String rest = variable.substring(PREFIX.length()).toLowerCase(Locale.ROOT);
        for (String key : all()) {
            String words = key.toLowerCase(Locale.ROOT).replace('.', '_');
            if (!isSection(key) && Wording.folded(rest).equals(Wording.folded(words))) return Optional.of(key);
            if (isSection(key) && rest.startsWith(words + "_"))
                return Optional.of(key + "." + rest.substring(words.length() + 1));
        }
        return Optional.empty();
    }

    /** The setting that an unknown key most likely stands for: by its spelling, its section or its last word. */
    static String nearest(String key) {
        String word = key.substring(key.lastIndexOf('.') + 1);
        String nearest = Wording.meant(key, all())
                .or(() -> all().stream()
                        .filter(known -> known.startsWith(key + "."))
                        .findFirst())
                .or(() -> {
                    List<String> sameWord = all().stream()
                            .filter(known -> known.endsWith("." + word))
                            .toList();
                    return sameWord.isEmpty() ? Optional.empty() : Optional.of(Wording.nearest(key, sameWord));
                })
                .orElseGet(() -> Wording.nearest(key, all()));
        return isSection(nearest) ? nearest + ".NAME" : nearest;
    }

    private static Map<String, Codec> collect(String key, Codec codec, Map<String, Codec> keys) {
        if (!key.isEmpty()) keys.put(key, codec);
        if (codec instanceof RecordCodec section) {
            for (RecordPlan.Field field : section.plan().components())
                collect(key.isEmpty() ? field.name() : key + "." + field.name(), field.codec(), keys);
        }
        return keys;
    }
}
