package dev.muster.cli.completion;

import dev.muster.cli.client.KindNames;
import dev.muster.model.Kind;
import dev.muster.model.Require;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes the last word of one command line. */
public final class Completer {
    /** In place of candidates, it has the shell complete a path. */
    public static final String FILES = ":files";

    private static final Set<String> PATH_LABELS = Set.of("FILE", "DIR", "PATH", "FILE|DIGEST");
    private static final Map<String, Kind> NAMING_OPTIONS =
            Map.of("--namespace", Kind.NAMESPACE, "--cluster", Kind.CLUSTER, "--workload", Kind.WORKLOAD);
    private static final Pattern CHOICE = Pattern.compile("\\(([a-z]+(?: \\| [a-z]+)+)\\)");

    public interface Names {
        /** The options are those given so far, by their long names. */
        List<String> of(Kind kind, Map<String, String> options);
    }

    private final Names names;
    private final Map<String, String> options = new HashMap<>();
    private final List<String> operands = new ArrayList<>();
    private CommandSpec command;

    public Completer(CommandSpec root, Names names) {
        this.command = root;
        this.names = names;
    }

    /** Takes the words before the cursor's, with the command first, and that word as far as it is typed. */
    public List<String> complete(List<String> before, String typed) {
        OptionSpec open = null;
        for (String word : before) {
            CommandLine below = command.subcommands().get(word);
            if (open != null) {
                options.put(open.longestName(), word);
                open = null;
            } else if (word.startsWith("-")) {
                String[] halves = word.split("=", 2);
                OptionSpec option = command.optionsMap().get(halves[0]);
                if (option != null && halves.length == 2) options.put(option.longestName(), halves[1]);
                else if (option != null && option.arity().min() > 0) open = option;
            } else if (below != null) command = below.getCommandSpec();
            else operands.add(word);
        }
        Stream<String> candidates = open != null ? values(open) : typed.startsWith("-") ? flags(typed) : operand(typed);
        return candidates
                .filter(word -> word.equals(FILES) || word.startsWith(typed))
                .distinct()
                .sorted()
                .toList();
    }

    private Stream<String> flags(String typed) {
        if (!typed.contains("="))
            return command.options().stream().filter(option -> !option.hidden()).map(OptionSpec::longestName);
        String name = typed.substring(0, typed.indexOf('='));
        return Stream.ofNullable(command.optionsMap().get(name))
                .flatMap(this::values)
                .map(value -> value.equals(FILES) ? value : name + "=" + value);
    }

    private Stream<String> values(OptionSpec option) {
        if (isPath(option)) return Stream.of(FILES);
        if (option.longestName().equals("--output") && option.paramLabel().equals("FORM"))
            return Stream.of("json", "yaml", "wide", "prometheus")
                    .filter(String.join(" ", option.description())::contains);
        return Stream.ofNullable(NAMING_OPTIONS.get(option.longestName())).flatMap(this::namesOf);
    }

    private Stream<String> operand(String typed) {
        if (!command.subcommands().isEmpty())
            return operands.isEmpty() ? command.subcommands().keySet().stream() : Stream.empty();
        if (command.positionalParameters().stream().anyMatch(Completer::isPath)) return Stream.of(FILES);
        String synopsis = Stream.of(command.usageMessage().customSynopsis())
                .findFirst()
                .orElse("")
                .replace(command.qualifiedName(), "")
                .strip();
        var choice = CHOICE.matcher(synopsis);
        if (choice.lookingAt())
            return operands.isEmpty() ? Stream.of(choice.group(1).split(" \\| ")) : Stream.empty();
        // As in "[workload] NAME", "[workload | instance] NAME" and "CLUSTER".
        Optional<Kind> usual = KindNames.find(synopsis.replaceFirst("^[\\[(]?(\\w*).*", "$1"));
        boolean anyKind = synopsis.contains("KIND");
        if (usual.isEmpty() && !anyKind) return Stream.empty();
        if (typed.contains("/")) {
            String kind = typed.substring(0, typed.indexOf('/'));
            return KindNames.find(kind).stream().flatMap(this::namesOf).map(name -> kind + "/" + name);
        }
        if (operands.isEmpty())
            return usual.map(this::namesOf)
                    .orElseGet(() -> Stream.of(Kind.values()).map(Kind::plural));
        if (operands.size() > 1 && !synopsis.contains("NAME...")) return Stream.empty();
        return KindNames.find(operands.get(0)).stream().flatMap(this::namesOf).filter(name -> !operands.contains(name));
    }

    /** A shell puts these on its command line, so nothing passes that could not be a name. */
    private Stream<String> namesOf(Kind kind) {
        return names.of(kind, options).stream().filter(Require::isName);
    }

    private static boolean isPath(ArgSpec argument) {
        return argument.type() == Path.class || PATH_LABELS.contains(argument.paramLabel());
    }
}
