package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.AuditBus;
import dev.muster.bus.ControllerBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.InvalidField;
import dev.muster.model.Problem;
import dev.muster.proto.reports.ClusterStateReport;
import dev.muster.proto.reports.InstanceStateReport;
import dev.muster.proto.reports.ReportReceipt;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.StateMessages;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.function.Supplier;

/** Takes reports on clusters that report on themselves, and on their instances. */
public final class ReportService implements GrpcService {
    private static final int MOST_IN_FLIGHT = 4096;

    private final EventBus bus;
    private final Shares<Holder> inFlight = new Shares<>(MOST_IN_FLIGHT);

    public ReportService(EventBus bus) {
        this.bus = bus;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return StateMessages.SERVICE;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(
                server,
                StateMessages.REPORT_INSTANCE,
                InstanceStateReport::parseFrom,
                (report, call) -> take(() -> StateMessages.read(report), call));
        Calls.unary(
                server,
                StateMessages.REPORT_CLUSTER,
                ClusterStateReport::parseFrom,
                (report, call) -> take(() -> StateMessages.read(report), call));
        return Future.succeededFuture();
    }

    private Future<ReportReceipt> take(Supplier<Command> reading, GrpcServerRequest<?, ?> call) {
        Terms terms = Terms.of(Reception.callerOf(call)).from(Reception.originOf(call));
        Command command;
        try {
            command = reading.get();
        } catch (InvalidField invalid) {
            AuditBus.refused(bus, terms.principal(), terms.origin(), AuditRecord.Target.NONE, true, ErrorCode.INVALID);
            return fail(GrpcStatus.INVALID_ARGUMENT, invalid.field() + " " + invalid.getMessage() + ".");
        }
        return Reception.refusal(call, ((Command.Targeted) command).key())
                .map(problem -> Future.<ReportReceipt>failedFuture(Calls.failure(problem)))
                .orElseGet(() -> write(command, terms));
    }

    private Future<ReportReceipt> write(Command command, Terms terms) {
        Holder holder = Holder.of(terms.principal());
        if (!inFlight.take(holder, 1))
            return fail(
                    GrpcStatus.RESOURCE_EXHAUSTED,
                    inFlight.heldBy(holder)
                            + " reports of this token wait for the controller. Send this one again later.");

        return ControllerBus.WRITE
                .ask(bus, new ControllerBus.Write(command, terms, null))
                .andThen(done -> inFlight.release(holder, 1))
                .compose(
                        outcome -> outcome.fold(ReportService::receipt, problem -> refuse(command, terms, problem)),
                        cause -> fail(
                                GrpcStatus.UNAVAILABLE,
                                "The report may not have been stored. Send it again. The cause: "
                                        + cause.getMessage()));
    }

    private static Future<ReportReceipt> receipt(Reply reply) {
        return Future.succeededFuture(ReportReceipt.newBuilder()
                .setChanged(reply.effect() != Reply.Effect.UNCHANGED)
                .addAllWarnings(reply.warnings())
                .build());
    }

    private Future<ReportReceipt> refuse(Command command, Terms terms, Problem problem) {
        AuditBus.refused(bus, terms.principal(), terms.origin(), command.target(), true, problem.code());
        return Future.failedFuture(Calls.failure(problem));
    }

    private static Future<ReportReceipt> fail(GrpcStatus status, String message) {
        return Future.failedFuture(new CallFailed(status, message));
    }
}
