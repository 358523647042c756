package dev.muster.agent.container;

import dev.muster.agent.process.ProcessTree;
import dev.muster.model.Bytes;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A container engine that has answered, and its command lines. In each, a value is joined to its option with {@code =}
 * or stands after {@code --}, so none can be taken for an option.
 *
 * @param program an absolute path
 */
public record Engine(String program, Dialect dialect, String version, boolean limitsCpu, boolean limitsMemory) {
    // Engines refuse smaller limits.
    private static final long LEAST_CPU_MILLIS = 10;
    private static final long LEAST_MEMORY = 6 * Bytes.MIB;

    public enum Dialect {
        PODMAN,
        DOCKER
    }

    static List<String> info(String program) {
        return List.of(program, "info", "--format={{json .}}");
    }

    /** Goes by the answer to {@link #info} and not by the name, since {@code docker} may be podman. */
    static Engine of(String program, String info) throws IOException {
        try {
            var answer = new JsonObject(info);
            if (answer.containsKey("host")) return podman(program, answer);
            String version = answer.getString("ServerVersion", "");
            if (version.isEmpty()) throw new IOException("its daemon does not answer");
            return new Engine(
                    program,
                    Dialect.DOCKER,
                    version,
                    answer.getBoolean("CpuCfsQuota", false),
                    answer.getBoolean("MemoryLimit", false));
        } catch (DecodeException | ClassCastException foreign) {
            throw new IOException("it answers neither as podman nor as docker", foreign);
        }
    }

    private static Engine podman(String program, JsonObject answer) {
        JsonObject host = answer.getJsonObject("host");
        boolean rootless = host.getJsonObject("security", new JsonObject()).getBoolean("rootless", false);
        boolean hasCgroups = !rootless || "v2".equals(host.getString("cgroupVersion"));
        JsonArray controllers = Objects.requireNonNullElse(host.getJsonArray("cgroupControllers"), new JsonArray());
        return new Engine(
                program,
                Dialect.PODMAN,
                answer.getJsonObject("version", new JsonObject()).getString("Version", ""),
                hasCgroups && controllers.contains("cpu"),
                hasCgroups && controllers.contains("memory"));
    }

    /** A sentence about those of the limits that it cannot enforce; empty if there are none. */
    public String unenforced(Resources limits) {
        var kinds = new ArrayList<String>();
        if (!limitsCpu && limits.get(Resources.CPU) > 0) kinds.add("CPU");
        if (!limitsMemory && limits.get(Resources.MEMORY) > 0) kinds.add("memory");
        if (kinds.isEmpty()) return "";
        return "Limits on %s are not enforced: %s has no cgroup for them on this host."
                .formatted(String.join(" and ", kinds), Spelling.of(dialect));
    }

    List<String> findImage(String name) {
        return List.of(program, "image", "inspect", "--format={{.Id}}", "--", name);
    }

    /** Without a file of logins, the engine uses its own. */
    List<String> pull(ImageName image, @Nullable Path login) {
        var line = new ArrayList<>(List.of(program));
        if (login != null && dialect == Dialect.DOCKER) line.add("--config=" + login.getParent());
        line.addAll(List.of("pull", "--quiet"));
        if (login != null && dialect == Dialect.PODMAN) line.add("--authfile=" + login);
        line.addAll(List.of("--", image.qualified()));
        return line;
    }

    List<String> create(
            Badge badge, String imageId, Blueprint blueprint, Path variablesFile, Map<String, Long> ceilings) {
        var line = new ArrayList<>(List.of(
                program,
                "create",
                "--name=" + badge.name(),
                "--label=" + Badge.INSTALLATION + "=" + badge.installation(),
                "--label=" + Badge.UID + "=" + badge.instance().uid(),
                "--pull=never",
                // The attached client writes the output to the instance's log, so a second copy would only fill the
                // disk.
                "--log-driver=none",
                "--env-file=" + variablesFile));
        new TreeSet<>(blueprint.variables().passed().keySet()).forEach(name -> line.add("--env=" + name));
        if (dialect == Dialect.PODMAN) {
            ceilings.forEach((name, most) -> line.add("--ulimit=" + name + "=" + most + ":" + most));
            line.add("--http-proxy=false");
        }
        line.addAll(limits(blueprint.limits()));
        if (blueprint.hostNetwork()) line.add("--network=host");
        for (Blueprint.Publication port : blueprint.published()) {
            line.add("--publish=" + (port.loopbackOnly() ? "127.0.0.1:" : "") + port.outside() + ":" + port.inside());
        }
        for (Blueprint.Bind bind : blueprint.binds()) {
            // Under SELinux, z lets containers use it.
            line.add("--volume=%s:%s:%s,z".formatted(bind.outside(), bind.inside(), bind.readOnly() ? "ro" : "rw"));
        }
        blueprint.command().stream().findFirst().ifPresent(first -> line.add("--entrypoint=" + entryPoint(first)));
        line.addAll(List.of("--", imageId));
        blueprint.command().stream().skip(1).forEach(line::add);
        line.addAll(blueprint.args());
        return line;
    }

    /** Starts it unless it runs, copies its output, and ends when it does. */
    List<String> attach(Badge badge) {
        return List.of(program, "start", "--attach", "--", badge.name());
    }

    /** Like {@link #attach}, but it never starts a container that has just ended. */
    List<String> follow(Badge badge) {
        return List.of(program, "attach", "--no-stdin", "--sig-proxy=false", "--", badge.name());
    }

    /** Deletes it with the rights of all the users of a rootless podman's containers. */
    List<String> deleteAsContainers(Path folder) {
        return List.of(program, "unshare", "rm", "-rf", "--", folder.toString());
    }

    /** The command inherits the mark of its launch, by which it is found if it has to be killed. */
    List<String> exec(Badge badge, List<String> command) {
        var line = new ArrayList<>(List.of(program, "exec", "--env=" + ProcessTree.MARK, "--", badge.name()));
        line.addAll(command);
        return line;
    }

    List<String> inspect(Badge badge) {
        return List.of(program, "container", "inspect", "--", badge.name());
    }

    List<String> names(Badge badge) {
        return List.of(
                program,
                "ps",
                "--all",
                "--format={{.Names}}",
                "--filter=label=" + Badge.UID + "=" + badge.instance().uid());
    }

    List<String> stop(String id, Duration grace) {
        return List.of(
                program, "stop", "-t", Long.toString(grace.plusMillis(999).toSeconds()), "--", id);
    }

    List<String> remove(String id) {
        return List.of(program, "rm", "--force", "--volumes", "--", id);
    }

    private List<String> limits(Resources limits) {
        var options = new ArrayList<String>();
        long cpu = limits.get(Resources.CPU);
        if (limitsCpu && cpu > 0) options.add("--cpus=" + BigDecimal.valueOf(Math.max(cpu, LEAST_CPU_MILLIS), 3));
        long memory = limits.get(Resources.MEMORY);
        if (limitsMemory && memory > 0) {
            long bytes = Math.max(memory, LEAST_MEMORY);
            options.addAll(List.of("--memory=" + bytes, "--memory-swap=" + bytes));
        }
        return options;
    }

    /** Podman reads it as JSON if it can. */
    private String entryPoint(String word) {
        return dialect == Dialect.PODMAN ? JsonArray.of(word).encode() : word;
    }
}
