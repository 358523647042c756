package dev.muster.provider;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.GivenFile;
import dev.muster.model.Mount;
import dev.muster.model.Readiness;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.SecretKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an assignment for a test, one feature at a time. */
public final class Draft {
    private final Berth berth;
    private final List<Run.Variable> env;
    private final List<GivenFile> files = new ArrayList<>();
    private final List<Mount> volumes = new ArrayList<>();
    private final Map<String, Confidential> secrets = new HashMap<>();
    private final Run base;
    private Run.Command process;
    private Run.Container container;
    private List<Run.Port> ports;
    private Readiness readiness;
    private Run.Restart restart = Run.Restart.ALWAYS;
    private Duration grace;
    private String volume;
    private int retries;

    public Draft(Berth berth, Run base) {
        this.berth = berth;
        this.base = base;
        this.process = base.process();
        this.container = base.container();
        this.env = new ArrayList<>(base.env());
        this.ports = base.ports();
        this.readiness = base.readiness();
    }

    /** In place of its program and its readiness check. */
    public Draft script(String script) {
        if (container == null) process = new Run.Command(List.of("sh", "-c", script));
        else
            container =
                    new Run.Container(container.image(), List.of("sh", "-c"), List.of(script), container.pullSecret());
        readiness = null;
        return this;
    }

    public Draft secretVariable(String name, String value) {
        env.add(new Run.Variable(name, "", secret("key-" + secrets.size(), value)));
        return this;
    }

    public Draft secretFile(String path, String value) {
        files.add(new GivenFile(path, null, secret("key-" + secrets.size(), value), null));
        return this;
    }

    public Draft pullSecret(String user, String password) {
        secret("username", user);
        container = new Run.Container(
                container.image(),
                container.command(),
                container.args(),
                secret("password", password).name());
        return this;
    }

    public Draft file(String path, String content, @Nullable String mode) {
        files.add(new GivenFile(path, content, null, mode));
        return this;
    }

    /** Its one mount is named {@code data}. */
    public Draft volume(String name, String path) {
        volume = name;
        volumes.add(new Mount("data", path, new Bytes(Bytes.MIB)));
        return this;
    }

    public Draft job(Run.Restart how, int times) {
        restart = how;
        retries = times;
        return this;
    }

    public Draft ports(Run.Port... given) {
        ports = List.of(given);
        return this;
    }

    public Draft grace(Duration time) {
        grace = time;
        return this;
    }

    public Assignment build() {
        var run = new Run(
                process,
                container,
                base.vm(),
                env,
                ports,
                readiness,
                restart,
                files,
                volumes,
                new Run.Stop(Run.Stop.STANDARD.delay(), grace));
        return new Assignment(berth, "web", 0, run, Resources.of(100, 16 * Bytes.MIB), secrets, volume, retries, false);
    }

    private SecretKey secret(String key, String value) {
        var name = new SecretKey("vault", key);
        secrets.put(name.path(), new Confidential(value));
        return name;
    }
}
