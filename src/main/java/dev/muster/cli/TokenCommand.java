package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.DryRunOption;
import dev.muster.cli.options.DurationReader;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Table;
import dev.muster.cli.view.Invitation;
import dev.muster.cli.view.TokenView;
import dev.muster.format.Json;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Principal;
import dev.muster.model.Role;
import dev.muster.model.Spelling;
import dev.muster.model.Token;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What is done about tokens. Each action is a command of its own, with its own options. */
@Command(
        name = "token",
        header = "Create, list and revoke tokens, or show what yours allows.",
        customSynopsis = "muster token ACTION [NAME] [OPTIONS]",
        description = "Only an administrator of all namespaces creates, lists and revokes them.",
        commandListHeading = "%nActions:%n",
        footer = {
            "  muster token create ci --role operator -n shop --expires-after 720h",
            "  muster token list",
            "  muster token revoke ci"
        })
final class TokenCommand implements Callable<Integer> {
    private static final String ROLES = "viewer, operator, admin, collector, scheduler, cluster or join";

    private final Shell shell;

    private TokenCommand(Shell shell) {
        this.shell = shell;
    }

    static CommandLine withActions(Shell shell) {
        var command = new TokenCommand(shell);
        return new CommandLine(command)
                .addSubcommand(command.new Create())
                .addSubcommand(command.new Show())
                .addSubcommand(command.new Revoke())
                .addSubcommand(command.new Whoami());
    }

    @Override
    public Integer call() {
        throw new WrongUsage("Say what to do: create, list, revoke or whoami.");
    }

    private static Target named(List<String> words) {
        if (words.size() != 1) throw new WrongUsage("Name exactly one token.");
        return new Target(Kind.TOKEN, Key.NO_NAMESPACE, words.get(0).replaceFirst("^token/", ""));
    }

    @Command(
            name = "create",
            header = "Make a token, and print its secret.",
            customSynopsis = "muster token create NAME --role ROLE [OPTIONS]",
            description = "The secret is all that goes to standard output. It is shown only this once.",
            footer = {
                "  muster token create ci --role operator -n shop,search > ci.token",
                "  muster token create prometheus --role viewer -A",
                "  muster token create host-7 --role join --cluster rack-1"
            })
    final class Create implements Callable<Integer> {
        @Parameters(hidden = true)
        List<String> words = new ArrayList<>();

        @Option(names = "--role", paramLabel = "ROLE", order = 1, description = "One of " + ROLES + ".")
        String role = "";

        @Option(
                names = {"-n", "--namespace"},
                paramLabel = "NAME",
                split = ",",
                order = 2,
                description = "Where the role holds, or where the cluster is. Default: default.")
        List<String> namespaces = new ArrayList<>();

        @Option(
                names = {"-A", "--all-namespaces"},
                order = 3,
                description = "The role holds everywhere.")
        boolean everywhere;

        @Option(names = "--cluster", paramLabel = "NAME", order = 4, description = "For the roles cluster and join.")
        @Nullable
        String cluster;

        @Option(
                names = "--expires-after",
                paramLabel = "DURATION",
                order = 5,
                converter = DurationReader.class,
                description = "Default: 1h for the role join, and never for the others.")
        @Nullable
        Duration expiresAfter;

        @Option(names = "--description", paramLabel = "TEXT", order = 6, description = "Whom or what it is for.")
        @Nullable
        String description;

        @Mixin
        DryRunOption dryRun = new DryRunOption();

        @Mixin
        OutputOption output = new OutputOption();

        @Mixin
        ServerOptions server = new ServerOptions();

        @Override
        public Integer call() {
            Target token = named(words);
            Token.Spec spec = spec();
            Document body = Document.EMPTY
                    .with("metadata", Document.EMPTY.with("name", Document.of(token.name())))
                    .with("spec", Document.parse(Json.show(spec)).orElseThrow());
            Api api = shell.connect(server);
            // Asked first, so that no failure comes between making the secret and showing it.
            Document tls = spec.role() == Role.JOIN && !dryRun.given() ? api.read(Request.get("/tls")) : null;
            Response response =
                    api.send(dryRun.appliedTo(Request.write("POST", "/tokens").withJson(body)));
            if (output.form().isDocument() || dryRun.given()) {
                shell.report(response, output, token + " created", dryRun.given());
                return ExitCode.OK;
            }
            Document issued = response.document();
            if (tls == null) shell.terminal().print(issued.text("secret"));
            else invite(issued, tls);
            shell.terminal()
                    .note("%s created for %s. It expires: %s. Its secret is not shown again."
                            .formatted(
                                    token,
                                    TokenView.scope(issued.get("token.spec")),
                                    TokenView.expiry(issued.get("token.status"))));
            shell.warn(response);
            return ExitCode.OK;
        }

        private void invite(Document issued, Document tls) {
            var joined = new Key(issued.text("token.spec.clusterNamespace"), issued.text("token.spec.cluster"));
            Invitation invitation = Invitation.of(issued.text("secret"), joined, tls);
            shell.terminal().print(invitation.token());
            shell.terminal().note("Join the host with: " + invitation.command());
        }

        private Token.Spec spec() {
            Role wanted = Stream.of(Role.values())
                    .filter(each -> Spelling.of(each).equalsIgnoreCase(role))
                    .findFirst()
                    .orElseThrow(() -> new WrongUsage("Give --role, as " + ROLES + "."));
            if (everywhere && !namespaces.isEmpty()) throw new WrongUsage("Give either -n or -A, and not both.");
            if (wanted.isForOneCluster() != (cluster != null))
                throw new WrongUsage("The roles cluster and join need --cluster, and no other takes it.");
            if (cluster != null && (everywhere || namespaces.size() > 1))
                throw new WrongUsage("A cluster is in one namespace. Name that with -n.");
            List<String> where = everywhere
                    ? List.of(Principal.EVERY_NAMESPACE)
                    : namespaces.isEmpty() ? List.of(Key.DEFAULT_NAMESPACE) : namespaces;
            if (!wanted.isForNamespaces() && cluster == null && !namespaces.isEmpty())
                throw new WrongUsage("The role " + Spelling.of(wanted) + " serves the whole fleet. Leave -n out.");
            try {
                return new Token.Spec(
                        description,
                        wanted,
                        wanted.isForNamespaces() ? where : List.of(),
                        cluster,
                        cluster == null ? null : where.get(0),
                        expiresAfter);
            } catch (InvalidField wrong) {
                throw new WrongUsage("The token's " + wrong.field() + " " + wrong.getMessage() + ".");
            }
        }
    }

    @Command(
            name = "list",
            header = "List the tokens, without their secrets.",
            customSynopsis = "muster token list [OPTIONS]",
            footer = "  muster token list -o wide")
    final class Show implements Callable<Integer> {
        @Mixin
        OutputOption output = new OutputOption();

        @Mixin
        ServerOptions server = new ServerOptions();

        @Override
        public Integer call() {
            var get = new GetCommand(shell);
            get.words = List.of(Kind.TOKEN.plural());
            get.output = output;
            get.server = server;
            return get.call();
        }
    }

    @Command(
            name = "revoke",
            header = "Refuse a token from now on, and end its open streams.",
            customSynopsis = "muster token revoke NAME [OPTIONS]",
            description = "It stays listed, and its name stays taken, until `muster delete token NAME`.",
            footer = "  muster token revoke ci")
    final class Revoke implements Callable<Integer> {
        @Parameters(hidden = true)
        List<String> words = new ArrayList<>();

        @Mixin
        DryRunOption dryRun = new DryRunOption();

        @Mixin
        OutputOption output = new OutputOption();

        @Mixin
        ServerOptions server = new ServerOptions();

        @Override
        public Integer call() {
            Target token = named(words);
            Request request = dryRun.appliedTo(Request.write("POST", token.path() + "/revoke"));
            shell.report(shell.connect(server).send(request), output, token + " revoked", dryRun.given());
            return ExitCode.OK;
        }
    }

    @Command(
            name = "whoami",
            header = "Show the name, role, reach and expiry of the token in use.",
            customSynopsis = "muster token whoami [OPTIONS]",
            footer = "  MUSTER_TOKEN=$(cat ci.token) muster token whoami")
    final class Whoami implements Callable<Integer> {
        @Mixin
        OutputOption output = new OutputOption();

        @Mixin
        ServerOptions server = new ServerOptions();

        @Override
        public Integer call() {
            Document bearer = shell.connect(server).read(Request.get("/whoami"));
            var table = new Table("NAME", "ROLE", "FOR", "EXPIRES");
            table.add(bearer.text("name"), bearer.text("role"), TokenView.scope(bearer), TokenView.expiry(bearer));
            shell.show(output, bearer, table::lines);
            return ExitCode.OK;
        }
    }
}
