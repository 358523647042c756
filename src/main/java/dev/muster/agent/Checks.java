package dev.muster.agent;

import dev.muster.agent.process.Census;
import dev.muster.agent.process.Launch;
import dev.muster.agent.process.OutputLog;
import dev.muster.agent.process.ProcessTree;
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
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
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
    private final Set<ProcessTree> commands = new HashSet<>();

    /** What is checked, and at what pace. */
    record Subject(Readiness readiness, Target target) {}

    /** A readiness check in the terms of this host. */
    sealed interface Target {}

    record Http(int port, String path) implements Target {}

    /** It is dialled only while something may be listening. */
    record Tcp(int port, BooleanSupplier mayListen) implements Target {}

    /** The name is that of the user's program, which this one may only lead to. */
    record Command(String name, Program program, OutputLog output) implements Target {}

    /** There is nothing to check, for that reason. */
    record Missing(String reason) implements Target {}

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
        Duration timeout = subject.readiness().timeout();
        Target target = subject.target();
        if (target instanceof Http web) {
            dial(() -> get(web.port(), web.path(), timeout), verdict);
        } else if (target instanceof Tcp socket) {
            if (socket.mayListen().getAsBoolean()) dial(() -> connect(socket.port(), timeout), verdict);
            else verdict.accept(closed(socket.port()));
        } else if (target instanceof Command command) {
            run(command, timeout, verdict);
        } else if (target instanceof Missing missing) {
            verdict.accept(missing.reason());
        }
    }

    /** Kills the commands that still run. Call on the work thread. */
    void close() {
        var fresh = new Census();
        commands.forEach(tree -> tree.end(fresh, Duration.ZERO));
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
                .otherwise(closed(port));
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
                        : closed(port))
                // The body is of no interest, and may never end.
                .onComplete(
                        done -> opened.onSuccess(request -> request.connection().close()));
    }

    private static String closed(int port) {
        return "nothing accepts connections at %s:%d".formatted(LOOPBACK, port);
    }

    private void run(Command command, Duration timeout, Consumer<String> verdict) {
        Launch launch;
        try {
            Files.deleteIfExists(command.output().file());
            launch = Launch.prepare(command.program(), command.output().file());
            launch.release();
        } catch (IOException unstartable) {
            verdict.accept("cannot start %s: %s".formatted(command.name(), unstartable.getMessage()));
            return;
        }
        ProcessTree tree = launch.tree().within(ProcessTree.Reach.MARKED);
        commands.add(tree);
        var exit = launch.process()
                .onExit()
                .thenApply(Process::exitValue)
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        Future.fromCompletionStage(exit)
                .map(code -> code == 0 ? "" : "%s exited with code %d".formatted(command.name(), code))
                .otherwise("%s did not end within %s".formatted(command.name(), Spelling.of(timeout)))
                .onSuccess(reason -> thread.run(() -> clear(tree, () -> verdict.accept(reason))));
    }

    /** Nothing that a check started outlives it, so checks cannot pile up. */
    private void clear(ProcessTree tree, Runnable then) {
        if (tree.end(census, Duration.ZERO)) {
            commands.remove(tree);
            then.run();
        } else {
            thread.after(KILL_AGAIN, () -> clear(tree, then));
        }
    }
}
