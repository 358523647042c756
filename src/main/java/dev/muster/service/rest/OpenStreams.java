package dev.muster.service.rest;

import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.ErrorCode;
import dev.muster.model.Spelling;
import dev.muster.rpc.serving.Crowd;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The connections that are sent server-sent events: bounded in number, kept alive, and dropped when nobody reads them. */
final class OpenStreams {
    private final Limits limits;
    private final Shares<Holder> places;
    private final Set<Outlet> outlets = new LinkedHashSet<>();

    OpenStreams(Limits limits) {
        this.limits = limits;
        this.places = new Shares<>(limits.streams());
    }

    int count() {
        return outlets.size();
    }

    void sweep() {
        List.copyOf(outlets).forEach(Outlet::sweep);
    }

    void requireRoom(Call call) {
        if (!places.hasRoom(call.holder(), 1)) {
            throw new Refusal(
                    ErrorCode.OVERLOADED,
                    "This token has " + Spelling.count(places.heldBy(call.holder()), "open stream")
                            + ", which is all of its share.",
                    "Close another stream, or poll the route without /stream.");
        }
    }

    Outlet outletFor(Call call) {
        return new Outlet(call);
    }

    /** One client's connection. */
    final class Outlet {
        private final Call call;
        private final HttpServerResponse response;
        private Runnable onRoom = () -> {};
        private Runnable onEnd = () -> {};
        private int stuckSweeps;

        private Outlet(Call call) {
            this.call = call;
            this.response = call.context().response();
        }

        /** The first is run when the client has caught up, and at each sweep; the second once, however the stream ends. */
        void begin(Runnable whenRoom, Runnable whenEnded) {
            onRoom = whenRoom;
            onEnd = whenEnded;
            outlets.add(this);
            places.add(call.holder(), 1);
            call.context().addEndHandler(ended -> leave());
            call.answer()
                    .start(200)
                    .setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                    .putHeader("X-Accel-Buffering", "no")
                    .drainHandler(drained -> {
                        stuckSweeps = 0;
                        onRoom.run();
                    });
        }

        boolean hasRoom() {
            return outlets.contains(this) && !response.writeQueueFull();
        }

        void write(Buffer text) {
            if (outlets.contains(this)) response.write(text);
        }

        void end() {
            if (leave()) response.end();
        }

        private void sweep() {
            if (hasRoom()) {
                response.write(": keep-alive\n\n");
                onRoom.run();
            } else if (++stuckSweeps > limits.stall().dividedBy(limits.sweep()) && leave()) {
                Crowd.cutOff(call.request().connection());
            }
        }

        private boolean leave() {
            boolean wasOpen = outlets.remove(this);
            if (wasOpen) {
                places.release(call.holder(), 1);
                onEnd.run();
            }
            return wasOpen;
        }
    }
}
