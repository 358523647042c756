package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Scope;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.EventFilter;
import dev.muster.cli.options.Selection;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.ApplicationTree;
import dev.muster.cli.view.Description;
import dev.muster.model.Application;
import dev.muster.model.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        header = "Show a resource in full, with its instances and events.",
        customSynopsis = {"muster describe KIND [NAME...] [OPTIONS]", "       muster describe KIND/NAME... [OPTIONS]"},
        footer = {
            "  muster describe cluster ams-1",
            "  muster describe workload/web -n shop",
            "  muster describe application shop",
            "  muster describe workloads --phase Degraded"
        })
final class DescribeCommand implements Callable<Integer> {
    private static final int INSTANCES = 20;
    private static final int EVENTS = 10;

    private final Shell shell;
    private boolean printed;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    Selection selection = new Selection();

    @Mixin
    ServerOptions server = new ServerOptions();

    DescribeCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        List<Scope> scopes = selection.scopes(words);
        Api api = shell.connect(server);
        var missing = new ArrayList<Failure>();
        for (Scope scope : scopes) {
            Consumer<Document> describe = resource -> describe(api, Target.of(scope.kind(), resource), resource);
            if (scope instanceof Query query) query.forEach(api, describe);
            else api.find((Target) scope, missing::add).ifPresent(describe);
        }
        if (!printed && missing.isEmpty())
            scopes.forEach(scope -> shell.terminal().note("There are no " + scope + "."));
        return shell.exit(missing);
    }

    private void describe(Api api, Target target, Document resource) {
        var description = new Description(target.kind(), resource, Instant.now());
        if (target.kind() == Kind.CLUSTER || target.kind() == Kind.WORKLOAD) addInstances(api, target, description);
        if (target.kind() == Kind.APPLICATION) description.addParts(tree(api, target, resource));
        String uid = resource.text("metadata.uid");
        description.addEvents(
                api.read(EventFilter.about(target).request("/events").with("limit", EVENTS)).list("items").stream()
                        .filter(event -> event.text("uid").equals(uid))
                        .toList());
        if (printed) shell.terminal().printLines("", "\n---\n\n");
        description.lines().forEach(shell.terminal()::print);
        printed = true;
    }

    private static ApplicationTree tree(Api api, Target application, Document resource) {
        var tree = new ApplicationTree(resource);
        Map<String, String> own = Map.of("selector", Application.LABEL + "=" + application.name());
        new Query(Kind.WORKLOAD, application.namespace(), own).forEach(api, tree::addWorkload);
        new Query(Kind.INSTANCE, application.namespace(), own).forEach(api, tree::addInstance);
        return tree;
    }

    private static void addInstances(Api api, Target owner, Description description) {
        var instances = new ArrayList<Document>();
        String cursor = null;
        do {
            Document page = api.read(Query.instancesOf(owner)
                    .request()
                    .with("limit", 5 * INSTANCES)
                    .with("cursor", cursor));
            page.list("items").stream()
                    .filter(instance -> Query.belongsTo(owner, instance))
                    .forEach(instances::add);
            cursor = page.has("next") ? page.text("next") : null;
        } while (cursor != null && instances.size() <= INSTANCES);
        String filter = owner.kind() == Kind.CLUSTER
                ? "-A --cluster " + owner.name()
                : "-n " + owner.namespace() + " --workload " + owner.name();
        description.addInstances(
                instances.stream().limit(INSTANCES).toList(),
                instances.size() > INSTANCES,
                "muster get instances " + filter);
    }
}
