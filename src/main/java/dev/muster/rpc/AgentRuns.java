package dev.muster.rpc;

import java.util.List;
import dev.muster.model.Readiness;
import dev.muster.model.Run;
import dev.muster.proto.AgentProto.ToAgent;
import java.time.Duration;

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
                    .addAllArgs(run.container().args());
        }
        if (run.vm() != null) {
            message.getVmBuilder().setImage(run.vm().image());
            if (run.vm().userData() != null)
                message.getVmBuilder().setUserData(run.vm().userData());
        }
        for (Run.Variable variable : run.env()) {
            message.addEnvBuilder().setName(variable.name()).setValue(variable.value());
        }
        for (Run.Port port : run.ports()) {
            var written = message.addPortsBuilder().setName(port.name());
            if (port.port() != null) written.setPort(port.port());
        }
        if (run.readiness() != null) message.setReadiness(write(run.readiness()));
        return message.build();
    }

    static Run read(ToAgent.Run run) {
        ToAgent.Run.Container container = run.getContainer();
        ToAgent.Run.Vm vm = run.getVm();
        return new Run(
                run.hasProcess() ? new Run.Command(run.getProcess().getCommandList()) : null,
                run.hasContainer()
                        ? new Run.Container(container.getImage(), container.getCommandList(), container.getArgsList(), null)
                        : null,
                run.hasVm() ? new Run.Vm(vm.getImage(), vm.hasUserData() ? vm.getUserData() : null) : null,
                run.getEnvList().stream()
                        .map(variable -> new Run.Variable(variable.getName(), variable.getValue()))
                        .toList(),
                run.getPortsList().stream()
                        .map(port ->
                                new Run.Port(port.getName(), port.hasPort() ? Integer.valueOf(port.getPort()) : null))
                        .toList(),
                run.hasReadiness() ? read(run.getReadiness()) : null,
                Run.Restart.ALWAYS, List.of(), List.of(), Run.Stop.STANDARD);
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
