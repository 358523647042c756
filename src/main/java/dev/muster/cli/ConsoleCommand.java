package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Server;
import dev.muster.cli.options.DurationReader;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Browser;
import dev.muster.model.Principal;
import dev.muster.model.Spelling;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "console",
        header = "Open the web console in a browser, signed in.",
        customSynopsis = "muster console [OPTIONS]",
        description = {
            "For an administrator of all namespaces it makes a token that expires. Anyone else signs in with the token in use.",
            "The browser is the program in BROWSER, or else the desktop's. Without one, the address is printed."
        },
        footer = {"  muster console", "  muster console --print --expires-after 30m"})
final class ConsoleCommand implements Callable<Integer> {
    private static final String PURPOSE = "Made by `muster console`.";

    /** Long enough for a browser that was not running. */
    private static final Duration TIME_TO_OPEN = Duration.ofSeconds(15);

    private final Shell shell;

    @Option(names = "--print", order = 1, description = "Print the address, which holds the token, and open nothing.")
    boolean print;

    @Option(
            names = "--expires-after",
            paramLabel = "DURATION",
            order = 2,
            converter = DurationReader.class,
            description = "The life of the token that is made. Default: 8h.")
    Duration expiresAfter = Duration.ofHours(8);

    @Mixin
    ServerOptions options = new ServerOptions();

    ConsoleCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Server server = options.locate(shell.environment());
        Api api = new Api(server, shell.terminal()::note);
        Document bearer = api.read(Request.get("/whoami"));
        boolean makesTokens = bearer.text("role").equals("admin")
                && bearer.texts("namespaces").contains(Principal.EVERY_NAMESPACE);
        String secret = makesTokens ? newSecret(api) : server.token();
        String address = server.url() + "/#token=" + URLEncoder.encode(secret, StandardCharsets.UTF_8);

        Optional<Browser> browser = print ? Optional.empty() : Browser.find(shell.environment());
        if (browser.isPresent()) {
            shell.terminal().note("Opening " + server.url() + "/. If no page appears, run this again with --print.");
            shell.terminal().flush();
            if (browser.get().open(address, TIME_TO_OPEN)) return ExitCode.OK;
        }
        if (!print) shell.terminal().note("No browser could be started. Open this address, and show it to no one:");
        shell.terminal().print(address);
        return ExitCode.OK;
    }

    private String newSecret(Api api) {
        deleteExpired(api);
        String name = "console-" + UUID.randomUUID().toString().substring(0, 8);
        Document spec = Document.of(Map.of(
                "role", Document.of("admin"),
                "namespaces", Document.of(List.of(Document.of(Principal.EVERY_NAMESPACE))),
                "expiresAfter", Document.of(Spelling.of(expiresAfter)),
                "description", Document.of(PURPOSE)));
        Document token = Document.EMPTY
                .with("metadata", Document.EMPTY.with("name", Document.of(name)))
                .with("spec", spec);
        Document issued =
                api.send(Request.write("POST", "/tokens").withJson(token)).document();
        shell.terminal()
                .note("Made token/%s, which expires at %s.".formatted(name, issued.text("token.status.expiresAt")));
        return issued.text("secret");
    }

    /** Each run makes a token, and ended ones stay listed. A refusal to delete one is no reason to stop. */
    private static void deleteExpired(Api api) {
        var tokens = new ArrayList<Document>();
        api.pages(Request.get("/tokens"), page -> tokens.addAll(page.list("items")));
        for (Document token : tokens) {
            if (token.text("spec.description").equals(PURPOSE)
                    && token.text("status.phase").equals("Expired"))
                api.exchange(Request.write("DELETE", "/tokens/" + token.text("metadata.name")));
        }
    }
}
