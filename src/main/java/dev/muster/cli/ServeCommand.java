package dev.muster.cli;

import dev.muster.cli.client.Failure;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.options.SettingsOptions;
import dev.muster.format.Documents;
import dev.muster.model.Member;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.server.Demo;
import dev.muster.server.Enrolment;
import dev.muster.server.LonePart;
import dev.muster.server.LoneSite;
import dev.muster.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        header = "Run the server.",
        description =
                "Settings come from their defaults, then --config, then MUSTER_* variables, then --set. Without database.url, PostgreSQL runs in the data directory.",
        footer = {
            "  muster serve --demo",
            "  muster serve --config conf/muster.yaml --data /var/lib/muster",
            "  muster serve --set failover.after=1m --apply fleet/",
            "  muster serve --clustered --config conf/clustered.yaml --set members.self=a",
            "  muster serve --parts scheduler --grpc 127.0.0.1:50060",
            "  muster serve --parts site --set site.name=edge-1"
        })
final class ServeCommand implements Callable<Integer> {
    private final Shell shell;
    private final Announcer announcer;

    @Option(names = "--demo", description = "Bring up a small fleet with running workloads.")
    boolean demo;

    @Mixin
    SettingsOptions options = new SettingsOptions();

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The data directory. Default: $MUSTER_DATA, else ~/.muster; for a site, site/ in there.")
    @Nullable
    Path data;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Where the REST API listens. Default: 127.0.0.1:8080. Port 0 picks a free one.")
    @Nullable
    String http;

    @Option(
            names = "--grpc",
            paramLabel = "HOST:PORT",
            description = "Where agents and collectors connect. Default: 127.0.0.1:50053.")
    @Nullable
    String grpc;

    @Option(names = "--tls", description = "Use TLS on loopback too. Beyond loopback it is the default.")
    boolean tls;

    @Option(names = "--no-tls", description = "Use no TLS, even where other machines can reach the ports.")
    boolean noTls;

    @Option(
            names = "--apply",
            paramLabel = "PATH",
            description = "A file or folder to apply before the server says that it is ready. Can be repeated.")
    List<String> apply = new ArrayList<>();

    @Option(
            names = "--parts",
            paramLabel = "PART,...",
            description =
                    "With --clustered, the parts that this member runs: rest, grpc, bridge, controller, scheduler, collector, dispatcher. Without, run only a scheduler or a collector, which listens at --grpc, or a site, for a server elsewhere.")
    @Nullable
    String parts;

    @Option(
            names = "--clustered",
            description =
                    "Be one member of a control plane of several. It needs database.url and the members.* settings.")
    boolean clustered;

    @Option(
            names = "--without-key",
            description =
                    "Start though the database's encryption key is lost, and with it the values of secrets. Needed once.")
    boolean withoutKey;

    ServeCommand(Shell shell) {
        this.shell = shell;
        this.announcer = new Announcer(shell.terminal());
    }

    @Override
    public Integer call() throws IOException {
        if (clustered && demo) throw new WrongUsage("The demo runs on one server. Leave out --demo or --clustered.");
        if (!clustered && parts != null) return parts.equals("site") ? runSite() : runAlone(role(parts));
        Path directory = shell.dataDirectory(data);
        Set<Member.Part> wanted = memberParts();
        Settings settings = settings();
        Enrolment enrolment = clustered ? new Enrolment(settings, wanted, Main.version()) : null;
        Documents documents = apply.isEmpty()
                ? new Documents(List.of(), List.of(), 0)
                : Failure.unless(Documents.read(Inputs.read(apply, shell.in())));
        try (var signal = new StopSignal();
                var server = new Server(settings, directory, enrolment)) {
            signal.await(() -> start(server, documents));
        }
        return ExitCode.OK;
    }

    private Set<Member.Part> memberParts() {
        if (parts == null) return EnumSet.allOf(Member.Part.class);
        var known = new LinkedHashMap<String, Member.Part>();
        for (Member.Part part : Member.Part.values()) known.put(Spelling.of(part), part);
        var wanted = EnumSet.noneOf(Member.Part.class);
        for (String word : parts.split(",", -1)) {
            Member.Part part = known.get(word.strip());
            if (part == null)
                throw new WrongUsage("A member has no part \"%s\". --parts takes any of %s."
                        .formatted(word, String.join(", ", known.keySet())));
            wanted.add(part);
        }
        return wanted;
    }

    private LonePart.Role role(String named) {
        for (LonePart.Role role : LonePart.Role.values()) {
            if (!Spelling.of(role).equals(named)) continue;
            if (!demo && data == null && http == null && apply.isEmpty()) return role;
            throw new WrongUsage(
                    "A %s has no data and no REST API. Leave out --demo, --data, --http and --apply.".formatted(named));
        }
        throw new WrongUsage(
                "--parts takes one of scheduler, collector and site, but was given \"%s\". Leave it out for a whole server, or add --clustered to pick the parts of a member."
                        .formatted(named));
    }

    private int runAlone(LonePart.Role role) throws IOException {
        Settings settings = settings();
        try (var signal = new StopSignal();
                var part = new LonePart(role, settings)) {
            signal.await(() -> announcer.lonePart(role, part.start(), part.authority()));
        }
        return ExitCode.OK;
    }

    private int runSite() throws IOException {
        if (demo || http != null || !apply.isEmpty())
            throw new WrongUsage("A site has no REST API. Leave out --demo, --http and --apply.");
        Path directory = shell.dataDirectory(data, "site");
        Settings settings = settings();
        try (var signal = new StopSignal();
                var site = new LoneSite(settings, directory)) {
            signal.await(() -> announcer.site(settings.site(), site.start()));
        }
        return ExitCode.OK;
    }

    private void start(Server server, Documents documents) throws InterruptedException {
        Server.Addresses addresses = server.start(withoutKey);
        List<String> advice = List.of();
        if (demo) {
            var fleet = new Demo(server, addresses);
            fleet.start();
            advice = fleet.advice();
        }
        announcer.warn(documents.warnings());
        if (!documents.manifests().isEmpty()) announcer.applied(server.apply(documents.manifests()));
        announcer.server(addresses, server.authority(), advice);
    }

    private Settings settings() throws IOException {
        var all = new ArrayList<String>();
        if (http != null) all.add("http.address=" + http);
        if (grpc != null) all.add("grpc.address=" + grpc);
        if (tls && noTls) throw new WrongUsage("Give --tls or --no-tls, not both.");
        if (tls || noTls) all.add("tls.mode=" + (tls ? "always" : "never"));
        if (demo) all.add(Demo.SETTING);
        return options.read(shell.environment(), all);
    }
}
