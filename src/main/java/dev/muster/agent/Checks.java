package dev.muster.agent;

import dev.muster.agent.process.Census;
import dev.muster.agent.process.Launch;
import dev.muster.agent.process.OutputLog;
import dev.muster.agent.process.Program;
import dev.muster.model.Readiness;
import dev.muster.model.Spelling;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes one readiness check. Sockets are dialled on loopback only, and no redirect is followed. */
final class Checks {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration KILL_AGAIN = Duration.ofMillis(10);

    private final Context context;
    private final WorkThread thread;
    private final Census census = new Census();
    private final NetClient tcp;
    private final HttpClient http;
    private final Set<Launch> commands = new HashSet<>();

    /** What is checked: a running program, with its ports by name, and where a command may write. */
    record Subject(Readiness readiness, Program program, Map<String, Integer> ports, OutputLog output) {
        int port(String nameOrNumber) {
            Integer named = ports.get(nameOrNumber);
            return named != null ? named : Integer.parseInt(nameOrNumber);
        }
    }

    Checks(Context context, WorkThread thread) {
        this.context = context;
        this.thread = thread;
        this.tcp = context.owner().createNetClient();
        this.http = context.owner()
                .createHttpClient(new HttpClientOptions().setKeepAlive(false), new PoolOptions().setHttp1MaxSize(1));
    }

    /**
     * Call on the work thread, where the verdict is given too: empty for a pass, else the reason. The same fault always
     * reads the same, because each new text is a write for Muster.
     */
    void check(Subject subject, Consumer<String> verdict) {
        Readiness readiness = subject.readiness();
        if (readiness.http() != null) {
            int port = subject.port(readiness.http().port());
            String path = readiness.http().path();
            dial(() -> get(port, path, readiness.timeout()), verdict);
        } else if (readiness.tcp() != null) {
            int port = subject.port(readiness.tcp().port());
            dial(() -> connect(port, readiness.timeout()), verdict);
        } else {
            run(subject, verdict);
        }
    }

    /** Kills the commands that still run. Call on the work thread. */
    void close() {
        var fresh = new Census();
        commands.forEach(launch -> launch.tree().end(fresh, Duration.ZERO));
    }

    private void dial(Supplier<Future<String>> attempt, Consumer<String> verdict) {
        context.runOnContext(now -> Future.succeededFuture()
                .compose(begin -> attempt.get())
                .otherwise(Throwable::toString)
                .onSuccess(reason -> thread.run(() -> verdict.accept(reason))));
    }

    private Future<String> connect(int port, Duration timeout) {
        return tcp.connect(port, LOOPBACK)
                .onSuccess(NetSocket::close)
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .map("")
                .otherwise("nothing accepts connections at %s:%d".formatted(LOOPBACK, port));
    }

    private Future<String> get(int port, String path, Duration timeout) {
        String what = "GET http://%s:%d%s".formatted(LOOPBACK, port, path);
        Future<HttpClientRequest> opened = http.request(new RequestOptions()
                .setHost(LOOPBACK)
                .setPort(port)
                .setURI(path)
                .setConnectTimeout(timeout.toMillis()));
        return opened.compose(request -> request.exceptionHandler(closed -> {}).send())
                .map(response -> response.exceptionHandler(closed -> {}).statusCode())
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .map(status -> status >= 200 && status < 400 ? "" : what + " answered " + status)
                .otherwise(cause -> opened.succeeded()
                        ? what + " gave no HTTP answer within " + Spelling.of(timeout)
                        : "nothing accepts connections at %s:%d".formatted(LOOPBACK, port))
                // The body is of no interest, and may never end.
                .onComplete(
                        done -> opened.onSuccess(request -> request.connection().close()));
    }

    private void run(Subject subject, Consumer<String> verdict) {
        Program program = subject.program();
        List<String> command = Variables.expand(subject.readiness().command(), program.environment());
        Duration timeout = subject.readiness().timeout();
        Launch launch;
        try {
            Files.deleteIfExists(subject.output().file());
            launch = Launch.prepare(
                    new Program(command, program.environment(), program.directory()),
                    subject.output().file());
            launch.release();
        } catch (IOException unstartable) {
            verdict.accept("cannot start %s: %s".formatted(command.get(0), unstartable.getMessage()));
            return;
        }
        commands.add(launch);
        var exit = launch.process()
                .onExit()
                .thenApply(Process::exitValue)
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        Future.fromCompletionStage(exit)
                .map(code -> code == 0 ? "" : "%s exited with code %d".formatted(command.get(0), code))
                .otherwise("%s did not end within %s".formatted(command.get(0), Spelling.of(timeout)))
                .onSuccess(reason -> thread.run(() -> clear(launch, () -> verdict.accept(reason))));
    }

    /** Nothing that a check started outlives it, so checks cannot pile up. */
    private void clear(Launch launch, Runnable then) {
        if (launch.tree().end(census, Duration.ZERO)) {
            commands.remove(launch);
            then.run();
        } else {
            thread.after(KILL_AGAIN, () -> clear(launch, then));
        }
    }
}
