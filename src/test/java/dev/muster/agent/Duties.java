package dev.muster.agent;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assignments for tests, in which an instance's name is also its uid. */
public final class Duties {
    private Duties() {}

    public static Berth berth(String name) {
        return new Berth(new Ref("default", name, name), "node-1");
    }

    public static Assignment assignment(String name, Run run) {
        return new Assignment(berth(name), "web", 3, run, Resources.NONE);
    }

    public static Run shell(String script) {
        return Run.ofProcess("sh", "-c", script);
    }

    public static Run container(String image, List<String> command, List<String> args) {
        return new Run(
                null,
                new Run.Container(image, command, args, null),
                null,
                List.of(),
                List.of(),
                null,
                Run.Restart.ALWAYS,
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
    }

    public static Run with(Run run, List<Run.Variable> env, List<Run.Port> ports, @Nullable Readiness readiness) {
        return new Run(
                run.process(),
                run.container(),
                run.vm(),
                env,
                ports,
                readiness,
                run.restart(),
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
    }
}
