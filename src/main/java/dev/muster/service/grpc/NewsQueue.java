package dev.muster.service.grpc;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.ControllerBus.Acknowledgement;
import dev.muster.core.Observation;
import dev.muster.rpc.CallFailed;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.eventbus.EventBus;
import io.vertx.grpc.common.GrpcStatus;
import java.util.ArrayList;
import java.util.List;

/** Takes reports to the controller in order, one message at a time. Those that come meanwhile share the next message. */
final class NewsQueue {
    private static final int MOST_WAITING = 20_000;

    private final EventBus bus;
    private List<Observation> waiting = new ArrayList<>();
    private Promise<Acknowledgement> next = Promise.promise();
    private boolean asking;

    NewsQueue(EventBus bus) {
        this.bus = bus;
    }

    /** Completes when they are stored, and says of each whether its cluster exists. */
    Future<List<Boolean>> tell(List<? extends Observation> observations) {
        if (observations.isEmpty()) return Future.succeededFuture(List.of());
        if (waiting.size() >= MOST_WAITING) {
            return Future.failedFuture(new CallFailed(
                    GrpcStatus.UNAVAILABLE,
                    "%d reports wait for the controller. Send this one again later.".formatted(waiting.size())));
        }
        int from = waiting.size();
        waiting.addAll(observations);
        Future<List<Boolean>> known =
                next.future().map(answer -> answer.known().subList(from, from + observations.size()));
        ask();
        return known;
    }

    private void ask() {
        if (asking || waiting.isEmpty()) return;
        var news = new ControllerBus.News(List.copyOf(waiting));
        Promise<Acknowledgement> answer = next;
        waiting = new ArrayList<>();
        next = Promise.promise();
        asking = true;
        ControllerBus.OBSERVE.ask(bus, news).onComplete(result -> {
            asking = false;
            ask();
            if (result.succeeded()) answer.complete(result.result());
            else
                answer.fail(new CallFailed(
                        GrpcStatus.UNAVAILABLE,
                        "The controller could not store the report. Send it again. The cause: "
                                + result.cause().getMessage()));
        });
    }
}
