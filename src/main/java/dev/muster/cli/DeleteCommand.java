package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Parallel;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Scope;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.files.Upload;
import dev.muster.cli.options.Selection;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.cli.waiting.Goal;
import dev.muster.cli.waiting.Waiter;
import dev.muster.model.Application;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        header = "Delete resources. A cluster is drained first, and an instance replaced.",
        customSynopsis = {
            "muster delete KIND (NAME... | FILTER... | --all) [OPTIONS]",
            "       muster delete KIND/NAME... [OPTIONS]",
            "       muster delete -f PATH... [OPTIONS]",
            "       muster delete leftovers (ID... | --all) [OPTIONS]"
        },
        description =
                "A resource stays, as Deleting, until its instances are confirmed to have stopped or moved. Applications go first, and are waited for if what they use is to go too. Deleting a volume erases its data.",
        footer = {
            "  muster delete workload web --wait",
            "  muster delete -f examples/simulated",
            "  muster delete cluster ams-1 --force"
        })
final class DeleteCommand implements Callable<Integer> {
    private static final int STILL_CLEANING_UP = 202;
    private static final Set<Kind> USED_BY_APPLICATIONS = Set.of(Kind.GROUP, Kind.COMPONENT, Kind.CLUSTER, Kind.SECRET);
    private static final Set<Kind> MADE_BY_APPLICATIONS = Set.of(Kind.WORKLOAD, Kind.INSTANCE, Kind.SECRET);

    private final Shell shell;
    private final List<Target> lingering = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            arity = "1..*",
            paramLabel = "PATH",
            order = 1,
            description = "Delete what these files name, as `apply` reads them.")
    List<String> paths = new ArrayList<>();

    @Option(names = "--all", order = 2, description = "Delete all of the kind in the namespace.")
    boolean all;

    @Option(
            names = "--force",
            order = 3,
            description = "Do not wait for stops to be confirmed. A warning says what may be left running.")
    boolean force;

    @Option(names = "--ignore-not-found", order = 4, description = "Count what does not exist as deleted.")
    boolean ignoreNotFound;

    @Mixin
    Selection selection = new Selection();

    @Mixin
    WriteOptions write = new WriteOptions();

    @Mixin
    ServerOptions server = new ServerOptions();

    DeleteCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        write.check();
        if (Leftovers.areNamedBy(words)) {
            if (!paths.isEmpty() || selection.narrows()) throw new WrongUsage("Leftovers take no files or filters.");
            return new Leftovers(shell, shell.connect(server))
                    .remove(words.subList(1, words.size()), all, write.dryRun());
        }
        if (!paths.isEmpty() && (!words.isEmpty() || all || selection.narrows() || selection.everywhere()))
            throw new WrongUsage("With -f, the files say what to delete: give no names, namespace or filters.");
        List<Scope> scopes = paths.isEmpty() ? selection.deliberateScopes(words, all) : List.of();
        Api api = shell.connect(server);
        List<Target> targets = paths.isEmpty() ? resolve(api, scopes) : namedInFiles(api);
        if (targets.isEmpty()) shell.terminal().note("Nothing matches, so nothing was deleted.");
        // What a filter found may go by itself before its turn comes.
        boolean mayBeAbsent = ignoreNotFound || scopes.stream().anyMatch(Query.class::isInstance);

        boolean withUsers =
                targets.stream().anyMatch(target -> target.kind() == Kind.APPLICATION || target.kind() == Kind.GROUP);
        // Workloads go before their clusters, so that no instance is moved only to be stopped.
        for (Kind kind :
                Stream.of(Kind.values()).sorted(Comparator.reverseOrder()).toList()) {
            List<Target> stage =
                    targets.stream().filter(target -> target.kind() == kind).toList();
            if (!stage.isEmpty() && USED_BY_APPLICATIONS.contains(kind) && !write.dryRun())
                outwait(api, Kind.APPLICATION, kind);
            if (!stage.isEmpty() && kind == Kind.PROVIDER_CONFIG && !write.dryRun()) outwait(api, Kind.CLUSTER, kind);
            delete(api, stage, mayBeAbsent, withUsers);
        }
        int status = shell.exit(failures);
        if (write.waits()) awaitGone(api, lingering);
        return status;
    }

    /** A group that another holds is refused until that one has gone, so groups are tried for as long as any goes. */
    private void delete(Api api, List<Target> stage, boolean mayBeAbsent, boolean withUsers) {
        var inUse = new LinkedHashMap<Target, Response>();
        Parallel.each(
                stage,
                target -> api.exchange(Request.write("DELETE", target.path())
                        .withFlag("force", force)
                        .withFlag("dryRun", write.dryRun())),
                (target, response) -> {
                    if (response.status() == ErrorCode.CONFLICT.status()
                            && USED_BY_APPLICATIONS.contains(target.kind())) inUse.put(target, response);
                    else if (!mayBeAbsent || response.status() != ErrorCode.NOT_FOUND.status())
                        report(api, target, response);
                });
        if (inUse.isEmpty()) return;
        if (write.dryRun() && withUsers) {
            inUse.forEach((target, response) -> shell.terminal()
                    .print(target + " deleted only if all its users are" + write.mark() + ": "
                            + api.failure(response).detail()));
        } else if (stage.get(0).kind() == Kind.GROUP && inUse.size() < stage.size()) {
            delete(api, List.copyOf(inUse.keySet()), mayBeAbsent, withUsers);
        } else {
            inUse.forEach((target, response) -> report(api, target, response));
        }
    }

    /** Until they are gone, applications need their definitions, secrets and clusters, and clusters their credentials. */
    private void outwait(Api api, Kind users, Kind next) {
        List<Target> going =
                lingering.stream().filter(target -> target.kind() == users).toList();
        if (going.isEmpty()) return;
        shell.terminal().note("The " + next.plural() + " are deleted once the " + users.plural() + " are gone.");
        awaitGone(api, going);
        lingering.removeAll(going);
    }

    private void awaitGone(Api api, List<Target> targets) {
        new Waiter(api, kind -> Goal.DELETED, write.timeout(), shell.terminal())
                .await(targets)
                .forEach(target -> shell.terminal().print(target + " deleted"));
    }

    /** What belongs to an application that is deleted is left to it, so that its parts stop in order. */
    private static List<Target> resolve(Api api, List<Scope> scopes) {
        var targets = new LinkedHashSet<Target>();
        var owners = new HashMap<Target, Key>();
        for (Scope scope : scopes) {
            if (scope instanceof Query query) {
                query.forEach(api, resource -> {
                    Target target = Target.of(query.kind(), resource);
                    targets.add(target);
                    String application = resource.text("metadata.labels." + Application.LABEL);
                    if (MADE_BY_APPLICATIONS.contains(target.kind()) && !application.isEmpty())
                        owners.put(target, new Key(target.namespace(), application));
                });
            } else {
                targets.add((Target) scope);
            }
        }
        Set<Key> applications = targets.stream()
                .filter(target -> target.kind() == Kind.APPLICATION)
                .map(target -> new Key(target.namespace(), target.name()))
                .collect(Collectors.toCollection(HashSet::new));
        return targets.stream()
                .filter(target -> !applications.contains(owners.get(target)))
                .toList();
    }

    /** A dry run has the server say what the files name, in whichever format they are. */
    private List<Target> namedInFiles(Api api) {
        return Upload.apply(api, Inputs.read(paths, shell.in()), true).list("items").stream()
                .map(item -> new Target(KindNames.parse(item.text("kind")), item.text("namespace"), item.text("name")))
                .toList();
    }

    private void report(Api api, Target target, Response response) {

        if (!response.succeeded()) {
            failures.add(api.failure(response));
        } else if (response.status() == STILL_CLEANING_UP) {
            String reason =
                    Document.parse(response.body()).orElse(Document.NULL).text("status.reason");
            shell.terminal()
                    .print(target + " is being deleted" + write.mark() + (reason.isEmpty() ? "" : ": " + reason));
            lingering.add(target);
        } else {
            shell.terminal().print(target + " deleted" + write.mark());
        }
        shell.warn(response);
    }
}
