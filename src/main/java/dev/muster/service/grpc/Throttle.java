package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.core.limits.Traffic;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.RequestLimits;
import dev.muster.rpc.serving.Crowd;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the calls of one port to each caller's share of connections, calls and memory, and to its rate. */
final class Throttle {
    private final Crowd crowd;
    private final Traffic traffic;
    private final Shares<Holder> bytesOfTokens = new Shares<>(Limits.BYTES_OF_TOKEN);
    private final Shares<Holder> bytesOfAddresses = new Shares<>(Limits.BYTES_OF_ADDRESS);
    private final Map<String, Descriptor> typesByPath = new HashMap<>();

    /** An agent has a connection and a call, and many agents may share a token. */
    Throttle(RequestLimits limits) {
        crowd = new Crowd(limits);
        traffic = new Traffic(
                limits.requestsPerSecond(), limits.connections() + Limits.CALLS_OF_ADDRESS, Limits.CALLS_OF_ADDRESS);
    }

    Crowd crowd() {
        return crowd;
    }

    void expect(ServiceDescriptor service) {
        service.getMethods()
                .forEach(method ->
                        typesByPath.put("/" + service.getFullName() + "/" + method.getName(), method.getInputType()));
    }

    Passage begin(HttpServerRequest request) {
        return new Passage(request);
    }

    /** One call, from its head until it is answered or given up. */
    final class Passage {
        private final HttpServerRequest request;
        private final Crowd.Visit visit;
        private @Nullable Runnable leave;
        private boolean over;

        private Passage(HttpServerRequest request) {
            this.request = request;
            this.visit = crowd.visit(request);
            request.response().endHandler(ended -> end()).closeHandler(closed -> end());
        }

        /** The server gets the call only if it is within the limits. */
        void enter(Principal caller, Consumer<HttpServerRequest> server, Consumer<Problem> refusal) {
            if (over) return;
            Holder holder = Crowd.holderOf(caller, request);
            Problem overload = crowd.signIn(request.connection(), holder);
            if (overload == null) overload = traffic.enter(holder, System.nanoTime());
            if (overload != null) {
                refusal.accept(overload);
                return;
            }
            var intake = new Intake(
                    request,
                    holder,
                    holder.hasToken() ? bytesOfTokens : bytesOfAddresses,
                    typesByPath.get(request.path()));
            leave = () -> {
                intake.close();
                traffic.leave(holder);
            };
            server.accept(intake);
        }

        private void end() {
            if (over) return;
            over = true;
            if (leave != null) leave.run();
            visit.end();
        }
    }
}
