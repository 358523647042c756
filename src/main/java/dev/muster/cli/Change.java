package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.WriteOptions;
import dev.muster.cli.waiting.Goal;
import dev.muster.cli.waiting.Rollbacks;
import dev.muster.cli.waiting.Waiter;
import java.util.List;
import picocli.CommandLine.ExitCode;

/** A write to one resource, with its report and the wait that may follow. */
record Change(Shell shell, Api api, Target target, WriteOptions write, OutputOption output) {
    /** The deed reads on from the resource's name: {@code scaled to 3}. */
    int make(Request request, String deed) {
        Response response = api.send(request.withFlag("dryRun", write.dryRun()));
        shell.report(response, output, target + " " + deed, write.dryRun());
        if (write.waits()) {
            var waiter = new Waiter(api, kind -> Goal.READY, write.timeout(), shell.terminal());
            List<Target> met = waiter.await(List.of(target));
            if (response.document().has("status.rollout")) Rollbacks.requireNone(api, List.of(target));
            shell.terminal().note(waiter.outcome(met));
        }
        return ExitCode.OK;
    }
}
