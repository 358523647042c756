package dev.muster.service.rest;

import dev.muster.bus.EventFilter;
import dev.muster.bus.StoreBus;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A workload's ready endpoints, as server-sent events that each hold the whole list. Clients that ask for the same share
 * one read, which only a commit that touches that workload causes. A slow client skips to the latest list.
 */
final class EndpointStreams {
    /** Commits that come closer together than this cause one read. */
    private static final long GATHER_MILLIS = 10;

    private final Vertx vertx;
    private final Backend backend;
    private final Endpoints endpoints;
    private final OpenStreams streams;
    private final Map<EndpointView, Watch> watches = new HashMap<>();

    /** The revision of the latest commit that was heard of. */
    private long heard;

    /** The store's revision at the sweep before. */
    private long stored;

    private record Frame(EndpointView.Listed list, Buffer text) {}

    EndpointStreams(Vertx vertx, Backend backend, Endpoints endpoints, OpenStreams streams) {
        this.vertx = vertx;
        this.backend = backend;
        this.endpoints = endpoints;
        this.streams = streams;
    }

    Future<Void> start() {
        return StoreBus.TOUCHED.listen(backend.bus(), this::committed);
    }

    /** Completes when the stream has begun. The first list is read before that, so that a failure is still a refusal. */
    Future<?> open(Call call) {
        Key workload = call.key();
        var view = EndpointView.of(call, workload.name());
        streams.requireRoom(call);
        return endpoints.read(view).compose(list -> frame(view, list)).map(first -> {
            streams.requireRoom(call);
            if (call.answer().isOpen())
                watches.computeIfAbsent(view, key -> new Watch(view, workload, first))
                        .add(call, first);
            return first;
        });
    }

    /** Repeats the reads that failed, and finds a last commit whose notice was lost. */
    void sweep() {
        if (watches.isEmpty()) return;
        if (heard < stored) {
            heard = stored;
            watches.values().forEach(Watch::touch);
        }
        watches.values().forEach(watch -> watch.readAfter(GATHER_MILLIS));
        backend.read(StoreBus.EVENTS, EventFilter.ALL.page(null, 1)).onSuccess(page -> stored = page.revision());
    }

    private void committed(StoreBus.Touched commit) {
        boolean missedOne = commit.after() > heard;
        heard = commit.revision();
        for (Watch watch : watches.values()) {
            if (missedOne || commit.workloads().contains(watch.workload)) watch.touch();
        }
    }

    private Future<Frame> frame(EndpointView view, EndpointView.Listed list) {
        return endpoints
                .json(view, list)
                .map(json -> new Frame(
                        list,
                        Buffer.buffer("id: " + list.revision() + "\ndata: ")
                                .appendBytes(json)
                                .appendString("\n\n")));
    }

    /** All the clients of one view. */
    private final class Watch {
        private final EndpointView view;
        private final Key workload;
        private final Map<OpenStreams.Outlet, EndpointView.Listed> sent = new LinkedHashMap<>();
        private Frame latest;
        private boolean stale;
        private boolean reading;

        Watch(EndpointView view, Key workload, Frame first) {
            this.view = view;
            this.workload = workload;
            this.latest = first;
        }

        void add(Call call, Frame first) {
            OpenStreams.Outlet outlet = streams.outletFor(call);
            sent.put(outlet, first.list());
            outlet.begin(() -> catchUp(outlet), () -> remove(outlet));
            outlet.write(first.text());
            // A commit may have come while the first list was read.
            touch();
        }

        void touch() {
            stale = true;
            readAfter(GATHER_MILLIS);
        }

        void readAfter(long millis) {
            if (!stale || reading || sent.isEmpty()) return;
            reading = true;
            vertx.setTimer(millis, timer -> read());
        }

        private void read() {
            stale = false;
            long began = System.nanoTime();
            endpoints
                    .read(view)
                    .compose(list -> frame(view, list))
                    .onComplete(
                            frame -> {
                                reading = false;
                                latest = frame;
                                List.copyOf(sent.keySet()).forEach(this::catchUp);
                                // A large workload that keeps changing must leave the store time for others.
                                readAfter(Math.max(
                                        GATHER_MILLIS,
                                        Duration.ofNanos(System.nanoTime() - began)
                                                .toMillis()));
                            },
                            this::failed);
        }

        /** A store that is away is outlasted. After any other fault, opening the stream again tells the client of it. */
        private void failed(Throwable cause) {
            reading = false;
            stale = true;
            if (!(cause instanceof Refusal refusal && refusal.problem().code() == ErrorCode.UNAVAILABLE))
                List.copyOf(sent.keySet()).forEach(OpenStreams.Outlet::end);
        }

        private void catchUp(OpenStreams.Outlet outlet) {
            EndpointView.Listed last = sent.get(outlet);
            EndpointView.Listed list = latest.list();
            if (last == null || !outlet.hasRoom() || list.revision() <= last.revision()) return;
            sent.put(outlet, list);
            if (!list.items().equals(last.items())) outlet.write(latest.text());
        }

        private void remove(OpenStreams.Outlet outlet) {
            sent.remove(outlet);
            if (sent.isEmpty()) watches.remove(view);
        }
    }
}
