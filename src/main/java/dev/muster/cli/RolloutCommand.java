package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.DryRunOption;
import dev.muster.cli.options.FollowOptions;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.JobView;
import dev.muster.cli.view.RolloutView;
import dev.muster.cli.waiting.RolloutFollower;
import dev.muster.cli.waiting.Waiter;
import dev.muster.model.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What is done about a workload's versions. Each action is a command of its own, with its own options. */
@Command(
        name = "rollout",
        header = "Follow, pause, resume or undo the update of a workload.",
        customSynopsis = "muster rollout ACTION [workload] NAME [OPTIONS]",
        description = "A change of a workload's `run` or `resources` makes a new version, and starts a rollout.",
        commandListHeading = "%nActions:%n",
        footer = {
            "  muster rollout status web",
            "  muster rollout history web",
            "  muster rollout undo web --to-version 3 --wait"
        })
final class RolloutCommand implements Callable<Integer> {
    private final Shell shell;

    private RolloutCommand(Shell shell) {
        this.shell = shell;
    }

    static CommandLine withActions(Shell shell) {
        var command = new RolloutCommand(shell);
        return new CommandLine(command)
                .addSubcommand(command.new Status())
                .addSubcommand(command.new History())
                .addSubcommand(command.new Pause())
                .addSubcommand(command.new Resume())
                .addSubcommand(command.new Undo());
    }

    @Override
    public Integer call() {
        throw new WrongUsage("Say what to do: status, history, pause, resume or undo.");
    }

    /** The options of every action. */
    static final class Subject {
        @Parameters(hidden = true)
        List<String> words = new ArrayList<>();

        @Mixin
        NamespaceOption namespace = new NamespaceOption();

        @Mixin
        OutputOption output = new OutputOption();

        @Mixin
        ServerOptions server = new ServerOptions();

        Target workload() {
            return namespace.one(Kind.WORKLOAD, words);
        }

        Request action(String verb, boolean dryRun) {
            return Request.write("POST", workload().path() + "/" + verb).withFlag("dryRun", dryRun);
        }
    }

    @Command(
            name = "status",
            header = "Follow the rollout to its end.",
            customSynopsis = "muster rollout status [workload] NAME [OPTIONS]",
            description =
                    "It exits with 1 when the rollout stalls or is rolled back. A job is followed until it has succeeded or failed.",
            footer = {"  muster rollout status web --timeout 30m", "  muster rollout status web --no-wait"})
    final class Status implements Callable<Integer> {
        @Mixin
        Subject subject = new Subject();

        @Mixin
        FollowOptions follow = new FollowOptions();

        @Override
        public Integer call() {
            follow.check();
            Target workload = subject.workload();
            Terminal terminal = shell.terminal();
            var follower = new RolloutFollower(shell.connect(subject.server), terminal, workload);
            if (!subject.output.form().isDocument())
                RolloutView.waves(follower.latest()).forEach(terminal::print);
            follower.requireSound();
            if (follow.follows()) follower.follow(follow.timeout());
            Document resource = follower.latest();
            shell.show(subject.output, resource, () -> List.of(outcome(workload, resource)));
            return ExitCode.OK;
        }
    }

    @Command(
            name = "history",
            header = "List the versions on record.",
            customSynopsis = "muster rollout history [workload] NAME [OPTIONS]",
            description =
                    "The stable version is the last on which every replica was ready. With -o yaml, each is given in full.",
            footer = "  muster rollout history web")
    final class History implements Callable<Integer> {
        @Mixin
        Subject subject = new Subject();

        @Override
        public Integer call() {
            Request request = Request.get(subject.workload().path());
            Document workload = shell.connect(subject.server).read(request);
            Document versions = Document.EMPTY.with("items", Document.of(RolloutView.versions(workload)));
            shell.show(subject.output, versions, () -> RolloutView.history(workload));
            return ExitCode.OK;
        }
    }

    @Command(
            name = "pause",
            header = "Update no more instances.",
            customSynopsis = "muster rollout pause [workload] NAME [OPTIONS]",
            description = "A pause also holds back changes that come after it. Scaling and failover go on.",
            footer = "  muster rollout pause web")
    final class Pause implements Callable<Integer> {
        @Mixin
        Subject subject = new Subject();

        @Mixin
        DryRunOption dryRun = new DryRunOption();

        @Override
        public Integer call() {
            Request pause = subject.action("pause", dryRun.given());
            shell.report(
                    shell.connect(subject.server).send(pause),
                    subject.output,
                    subject.workload() + " paused",
                    dryRun.given());
            return ExitCode.OK;
        }
    }

    @Command(
            name = "resume",
            header = "Go on with a paused or stalled rollout.",
            customSynopsis = "muster rollout resume [workload] NAME [OPTIONS]",
            footer = "  muster rollout resume web --wait")
    final class Resume implements Callable<Integer> {
        @Mixin
        Subject subject = new Subject();

        @Mixin
        WriteOptions write = new WriteOptions();

        @Override
        public Integer call() {
            write.check();
            Request resume = subject.action("resume", write.dryRun());
            Api api = shell.connect(subject.server);
            shell.report(api.send(resume), subject.output, subject.workload() + " resumed", write.dryRun());
            return await(api, subject.workload(), write);
        }
    }

    @Command(
            name = "undo",
            header = "Go back to an earlier version.",
            customSynopsis = "muster rollout undo [workload] NAME [OPTIONS]",
            description = "The way back takes no waves, and ends a pause.",
            footer = {"  muster rollout undo web", "  muster rollout undo web --to-version 3 --wait"})
    final class Undo implements Callable<Integer> {
        @Option(
                names = "--to-version",
                paramLabel = "N",
                order = 1,
                description = "Default: the one that was current before.")
        @Nullable
        Integer version;

        @Mixin
        Subject subject = new Subject();

        @Mixin
        WriteOptions write = new WriteOptions();

        @Override
        public Integer call() {
            write.check();
            if (version != null && version < 1)
                throw new WrongUsage("--to-version must be 1 or more, was " + version + ".");
            Request undo = subject.action("undo", write.dryRun())
                    .withJson(version == null ? Document.EMPTY : Document.EMPTY.with("version", Document.of(version)));
            Api api = shell.connect(subject.server);
            Response response = api.send(undo);
            shell.report(
                    response,
                    subject.output,
                    subject.workload() + " set to version "
                            + response.document().text("status.version"),
                    write.dryRun());
            return await(api, subject.workload(), write);
        }
    }

    private int await(Api api, Target workload, WriteOptions write) {
        if (write.waits()) {
            var follower = new RolloutFollower(api, shell.terminal(), workload);
            follower.follow(write.timeout());
            shell.terminal().note(outcome(workload, follower.latest()));
        }
        return ExitCode.OK;
    }

    private static String outcome(Target workload, Document resource) {
        if (!RolloutView.isOver(resource)) return RolloutView.progress(resource, Instant.now());
        if (JobView.isJob(resource)) return Waiter.state(workload, resource) + ".";
        String rest = resource.flag("status.rollout.paused") ? "Rollouts are paused." : resource.text("status.reason");
        return "%s is at version %d, with %d of %d ready. %s"
                .formatted(
                        workload,
                        resource.number("status.version"),
                        resource.number("status.ready"),
                        resource.number("status.wanted"),
                        rest)
                .strip();
    }
}
