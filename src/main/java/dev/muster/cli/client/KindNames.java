package dev.muster.cli.client;

import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What users may call a kind: its singular, its plural or a short form, in any case. */
public final class KindNames {
    private KindNames() {}

    public static String singular(Kind kind) {
        return Spelling.of(kind).toLowerCase(Locale.ROOT);
    }

    public static String shortForm(Kind kind) {
        return switch (kind) {
            case NAMESPACE -> "ns";
            case SCHEDULER -> "sc";
            case TOKEN -> "to";
            case PROVIDER_CONFIG -> "pc";
            case SECRET -> "se";
            case VOLUME -> "vol";
            case COMPONENT -> "co";
            case GROUP -> "gr";
            case APPLICATION -> "app";
            case CLUSTER -> "cl";
            case WORKLOAD -> "wl";
            case INSTANCE -> "in";
        };
    }

    public static Optional<Kind> find(String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        return Stream.of(Kind.values())
                .filter(kind ->
                        List.of(singular(kind), kind.plural(), shortForm(kind)).contains(lower))
                .findFirst();
    }

    public static Kind parse(String word) {
        return find(word)
                .orElseThrow(() -> new WrongUsage("\"%s\" is not a kind. The kinds are %s.".formatted(word, all())));
    }

    public static String all() {
        return Stream.of(Kind.values())
                .map(kind -> kind.plural() + " (" + shortForm(kind) + ")")
                .collect(Collectors.joining(", "));
    }
}
