package dev.muster.cli;

import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.terminal.Terminal;
import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.provider.hosts.simulator.SimulatorServer;
import dev.muster.server.Exposure;
import io.vertx.core.Vertx;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Runs until the process is ended. It keeps nothing on disk, so it has nothing to close. */
@Command(
        name = "simulator",
        description = {
            "Run simulated clusters in a process of their own, so that they outlive the server.",
            "Point the server at it with --set providers.fake.simulator=HOST:PORT. It asks for no token."
        })
final class SimulatorCommand implements Callable<Integer> {
    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            converter = AddressConverter.class,
            description = "Where to listen; port 0 picks a free one. Default: ${DEFAULT-VALUE}.")
    HostPort listen = new HostPort("127.0.0.1", 50_054);

    @Option(
            names = "--no-tls",
            description = "Allow an address that other machines can reach. The simulator has no TLS.")
    boolean noTls;

    private final Terminal terminal;

    SimulatorCommand(Shell shell) {
        this.terminal = shell.terminal();
    }

    @Override
    public Integer call() throws InterruptedException {
        if (!noTls && !Exposure.isLoopback(listen))
            throw new WrongUsage(
                    "%s is not on loopback, and the simulator has no TLS and asks for no token. Add --no-tls to listen there all the same."
                            .formatted(listen));
        Vertx vertx = Vertx.vertx();
        try {
            var server = new SimulatorServer(listen);
            vertx.deployVerticle(server)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get();
            terminal.print("The simulator is listening at " + server.address());
            terminal.flush();
            new CountDownLatch(1).await();
            return CommandLine.ExitCode.OK;
        } catch (ExecutionException failed) {
            throw new IllegalStateException(
                    "The simulator cannot listen at %s: %s. Choose another address with --listen."
                            .formatted(
                                    listen,
                                    Objects.requireNonNullElse(failed.getCause(), failed)
                                            .getMessage()),
                    failed);
        } finally {
            vertx.close();
        }
    }

    static final class AddressConverter implements CommandLine.ITypeConverter<HostPort> {
        @Override
        public HostPort convert(String text) {
            try {
                return HostPort.parse(text);
            } catch (InvalidField bad) {
                throw new TypeConversionException(bad.getMessage());
            }
        }
    }
}
