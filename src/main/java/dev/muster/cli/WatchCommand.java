package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.EventFeed;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.EventFilter;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.EventView;
import dev.muster.model.EventType;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        header = "Show events as they happen.",
        customSynopsis = "muster watch [KIND [NAME] | KIND/NAME] [OPTIONS]",
        description =
                "It covers every namespace unless -n or a name is given, and misses nothing when the connection drops or the server restarts. With -o json, each event is one line.",
        footer = {
            "  muster watch",
            "  muster watch clusters",
            "  muster watch --workload web",
            "  muster watch --after 1200 -o json"
        })
final class WatchCommand implements Callable<Integer> {
    private static final Duration TURN = Duration.ofMillis(500);

    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Option(
            names = {"-A", "--all-namespaces"},
            order = 51,
            description = "Cover every namespace, as is the default.")
    boolean everywhere;

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            order = 52,
            description = "Only events of this workload and its instances.")
    @Nullable
    String workload;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            order = 53,
            description = "Only events of this cluster and the instances on it.")
    @Nullable
    String cluster;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            split = ",",
            order = 54,
            description = "Only events of these types, such as ClusterDetached.")
    List<String> types = new ArrayList<>();

    @Option(
            names = "--after",
            paramLabel = "REVISION",
            order = 60,
            description = "Start after this revision, and not now.")
    @Nullable
    Long after;

    @Option(names = "--count", paramLabel = "N", order = 61, description = "Stop after this many events.")
    long count = Long.MAX_VALUE;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    WatchCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (everywhere && namespace.given() != null) throw new WrongUsage("Give either -n or -A, but not both.");
        if (count < 1) throw new WrongUsage("--count must be 1 or more, was " + count + ".");
        if (after != null && after < 0) throw new WrongUsage("--after must be 0 or more, was " + after + ".");
        EventFilter filter = EventFilter.of(words, namespace, workload, cluster);
        Set<String> wanted = types.stream().map(WatchCommand::eventType).collect(Collectors.toSet());
        Terminal terminal = shell.terminal();
        Api api = shell.connect(server);
        // Asked even when it is not needed, so that a server that is away is an error and not a wait.
        long latest = api.revision();
        long start = Objects.requireNonNullElse(after, latest);
        terminal.note("Watching for events after revision " + start + ". Press Ctrl-C to stop.");
        try (var feed = new EventFeed(api, filter.request("/events/stream"), start, terminal::note)) {
            for (long shown = 0; shown < count && terminal.flush(); ) {
                Optional<Document> event = feed.next(TURN)
                        .filter(filter::passes)
                        .filter(next -> wanted.isEmpty() || wanted.contains(next.text("type")));
                if (event.isEmpty()) continue;
                if (output.form().isDocument()) output.form().printNext(terminal, event.get());
                else terminal.print(EventView.line(event.get(), ZoneId.systemDefault()));
                shown++;
            }
        }
        return ExitCode.OK;
    }

    private static String eventType(String word) {
        List<String> known = Stream.of(EventType.values()).map(Spelling::of).toList();
        return known.stream()
                .filter(word::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new WrongUsage(
                        "\"" + word + "\" is not a type of event. The types are " + String.join(", ", known) + "."));
    }
}
