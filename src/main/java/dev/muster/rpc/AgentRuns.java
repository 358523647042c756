package dev.muster.rpc;

import dev.muster.model.Bytes;
import dev.muster.model.Expose;
import dev.muster.model.GivenFile;
import dev.muster.model.Mount;
import dev.muster.model.Readiness;
import dev.muster.model.Require;
import dev.muster.model.Run;
import dev.muster.model.SecretKey;
import dev.muster.proto.AgentProto.ToAgent;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an instance runs, to and from its message in {@code agent.proto}. */
final class AgentRuns {
    private AgentRuns() {}

    static ToAgent.Run write(Run run) {
        var message = ToAgent.Run.newBuilder();
        if (run.process() != null)
            message.getProcessBuilder().addAllCommand(run.process().command());
        if (run.container() != null) {
            message.getContainerBuilder()
                    .setImage(run.container().image())
                    .addAllCommand(run.container().command())
                    .addAllArgs(run.container().args())
                    .setPullSecret(Objects.requireNonNullElse(run.container().pullSecret(), ""));
        }
        if (run.vm() != null) {
            message.getVmBuilder().setImage(run.vm().image());
            if (run.vm().userData() != null)
                message.getVmBuilder().setUserData(run.vm().userData());
        }
        for (Run.Variable variable : run.env()) {
            var written = message.addEnvBuilder().setName(variable.name()).setValue(variable.value());
            if (variable.secret() != null) written.setSecret(write(variable.secret()));
        }
        for (Run.Port port : run.ports()) {
            var written = message.addPortsBuilder().setName(port.name()).setExpose(write(port.expose()));
            if (port.port() != null) written.setPort(port.port());
        }
        if (run.readiness() != null) message.setReadiness(write(run.readiness()));
        run.files().forEach(file -> message.addFiles(write(file)));
        for (Mount mount : run.volumes()) {
            message.addVolumesBuilder()
                    .setName(mount.name())
                    .setPath(mount.path())
                    .setSizeBytes(mount.size() == null ? 0 : mount.size().count());
        }
        if (run.stop().grace() != null)
            message.setGraceMillis(run.stop().grace().toMillis());
        return message.setRestart(ToAgent.Run.Restart.valueOf(run.restart().name()))
                .build();
    }

    /** The delay of a stop is Muster's own affair, and is not sent. */
    static Run read(ToAgent.Run run) {
        ToAgent.Run.Container container = run.getContainer();
        ToAgent.Run.Vm vm = run.getVm();
        return new Run(
                run.hasProcess() ? new Run.Command(run.getProcess().getCommandList()) : null,
                run.hasContainer()
                        ? new Run.Container(
                                container.getImage(),
                                container.getCommandList(),
                                container.getArgsList(),
                                orNull(container.getPullSecret()))
                        : null,
                run.hasVm() ? new Run.Vm(vm.getImage(), vm.hasUserData() ? vm.getUserData() : null) : null,
                run.getEnvList().stream()
                        .map(variable -> new Run.Variable(
                                variable.getName(),
                                variable.getValue(),
                                variable.hasSecret() ? read(variable.getSecret()) : null))
                        .toList(),
                run.getPortsList().stream()
                        .map(port -> new Run.Port(
                                port.getName(),
                                port.hasPort() ? Integer.valueOf(port.getPort()) : null,
                                read(port.getExpose())))
                        .toList(),
                run.hasReadiness() ? read(run.getReadiness()) : null,
                read(run.getRestart()),
                run.getFilesList().stream().map(AgentRuns::read).toList(),
                run.getVolumesList().stream().map(AgentRuns::read).toList(),
                new Run.Stop(
                        Run.Stop.STANDARD.delay(),
                        run.hasGraceMillis() ? Duration.ofMillis(run.getGraceMillis()) : null));
    }

    static ToAgent.Run.Port.Expose write(Expose expose) {
        return ToAgent.Run.Port.Expose.valueOf(expose.name());
    }

    static Expose read(ToAgent.Run.Port.Expose expose) {
        Require.that(
                expose != ToAgent.Run.Port.Expose.UNRECOGNIZED,
                "expose",
                "has a value that this version does not know");
        return Expose.valueOf(expose.name());
    }

    static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    private static Run.Restart read(ToAgent.Run.Restart restart) {
        Require.that(
                restart != ToAgent.Run.Restart.UNRECOGNIZED, "restart", "has a value that this version does not know");
        return Run.Restart.valueOf(restart.name());
    }

    private static ToAgent.Run.File write(GivenFile file) {
        var message =
                ToAgent.Run.File.newBuilder().setPath(file.path()).setMode(Objects.requireNonNullElse(file.mode(), ""));
        if (file.content() != null) message.setContent(file.content());
        if (file.secret() != null) message.setSecret(write(file.secret()));
        return message.build();
    }

    private static GivenFile read(ToAgent.Run.File file) {
        return new GivenFile(
                file.getPath(),
                file.hasContent() ? file.getContent() : null,
                file.hasSecret() ? read(file.getSecret()) : null,
                orNull(file.getMode()));
    }

    private static Mount read(ToAgent.Run.Mount mount) {
        return new Mount(
                mount.getName(), mount.getPath(), mount.getSizeBytes() == 0 ? null : new Bytes(mount.getSizeBytes()));
    }

    private static ToAgent.Run.SecretKey write(SecretKey key) {
        return ToAgent.Run.SecretKey.newBuilder()
                .setName(key.name())
                .setKey(key.key())
                .build();
    }

    private static SecretKey read(ToAgent.Run.SecretKey key) {
        return new SecretKey(key.getName(), key.getKey());
    }

    private static ToAgent.Run.Readiness write(Readiness readiness) {
        var message = ToAgent.Run.Readiness.newBuilder()
                .setIntervalMillis(readiness.interval().toMillis())
                .setTimeoutMillis(readiness.timeout().toMillis());
        if (readiness.http() != null) {
            message.getHttpBuilder()
                    .setPort(readiness.http().port())
                    .setPath(readiness.http().path());
        } else if (readiness.tcp() != null) {
            message.setTcpPort(readiness.tcp().port());
        } else {
            message.getCommandBuilder().addAllCommand(readiness.command());
        }
        return message.build();
    }

    private static Readiness read(ToAgent.Run.Readiness readiness) {
        return new Readiness(
                readiness.hasHttp()
                        ? new Readiness.Http(
                                readiness.getHttp().getPort(),
                                readiness.getHttp().getPath())
                        : null,
                readiness.hasTcpPort() ? new Readiness.Tcp(readiness.getTcpPort()) : null,
                readiness.getCommand().getCommandList(),
                Duration.ofMillis(readiness.getIntervalMillis()),
                Duration.ofMillis(readiness.getTimeoutMillis()));
    }
}
