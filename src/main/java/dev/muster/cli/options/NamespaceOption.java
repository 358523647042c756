package dev.muster.cli.options;

import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The namespace in which names on the command line are looked up. */
public final class NamespaceOption {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            order = 50,
            description = "The namespace.")
    @Nullable
    String given;

    public @Nullable String given() {
        return given;
    }

    public String orDefault() {
        return Objects.requireNonNullElse(given, Key.DEFAULT_NAMESPACE);
    }

    /** Whether they are one word, a kind or a name, and not {@code KIND/NAME}. */
    public static boolean isBare(List<String> words) {
        return words.size() == 1 && !words.get(0).contains("/");
    }

    /** Reads {@code KIND NAME...} or {@code KIND/NAME...}. */
    public List<Target> targets(List<String> words) {
        if (words.isEmpty()) return List.of();
        if (words.get(0).contains("/"))
            return words.stream().map(this::slashed).distinct().toList();
        Kind kind = KindNames.parse(words.get(0));
        return words.stream()
                .skip(1)
                .map(name -> {
                    if (name.contains("/")) throw mixed();
                    return new Target(kind, orDefault(), name);
                })
                .distinct()
                .toList();
    }

    /** Reads {@code KIND NAME} or {@code KIND/NAME}. */
    public Target one(List<String> words) {
        List<Target> targets = targets(words);
        if (targets.size() != 1) throw new WrongUsage("Name exactly one resource, as KIND NAME or KIND/NAME.");
        return targets.get(0);
    }

    /** For a command about one kind, where the name alone is enough. */
    public Target one(Kind kind, List<String> words) {
        if (words.isEmpty()) throw new WrongUsage("Name the " + KindNames.singular(kind) + ".");
        if (isBare(words)) return new Target(kind, orDefault(), words.get(0));
        Target target = one(words);
        if (target.kind() != kind)
            throw new WrongUsage("This command is for " + kind.plural() + ", and not for " + target + ".");
        return target;
    }

    private Target slashed(String word) {
        int slash = word.indexOf('/');
        if (slash < 0) throw mixed();
        return new Target(KindNames.parse(word.substring(0, slash)), orDefault(), word.substring(slash + 1));
    }

    private static WrongUsage mixed() {
        return new WrongUsage("Write either KIND NAME... or KIND/NAME..., but not both.");
    }
}
