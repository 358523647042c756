package dev.muster.service.controller;

import dev.muster.bus.DispatcherBus;
import dev.muster.core.Order;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Carries committed orders to one dispatcher, in sequence, and starts afresh whenever a message may have been lost. */
final class OrderFeed {
    private static final Duration CHECK_EVERY = Duration.ofSeconds(5);
    private static final int MOST_WAITING = 2_000_000;

    private final EventBus bus;
    private final String dispatcher;
    private final String installation;
    private final long epoch;
    private final Runnable askForAll;
    private List<Order> waiting = new ArrayList<>();
    private State state = State.AWAITING_ALL;
    private long sequence;
    private boolean sending;
    private Instant nextCheck = Instant.EPOCH;

    private enum State {
        IN_STEP,
        /** Orders are dropped; the next check asks for all of them. */
        LOST,
        AWAITING_ALL,
        CLOSED
    }

    OrderFeed(EventBus bus, String dispatcher, String installation, long epoch, Runnable askForAll) {
        this.bus = bus;
        this.dispatcher = dispatcher;
        this.installation = installation;
        this.epoch = epoch;
        this.askForAll = askForAll;
    }

    void add(List<Order> orders, boolean afresh) {
        if (afresh && state != State.CLOSED) {
            state = State.IN_STEP;
            sequence = 0;
            waiting = new ArrayList<>(orders);
        } else if (state == State.IN_STEP) {
            waiting.addAll(orders);
            if (waiting.size() > MOST_WAITING) lose();
        }
        if (afresh || !orders.isEmpty()) send();
    }

    void tick(Instant now) {
        if (sending || (state == State.IN_STEP && now.isBefore(nextCheck))) return;
        nextCheck = now.plus(CHECK_EVERY);
        if (state == State.LOST) probe();
        else send();
    }

    void close() {
        state = State.CLOSED;
    }

    private void send() {
        if (sending || state != State.IN_STEP) return;
        List<Order> orders = waiting;
        waiting = new ArrayList<>();
        ask(sequence++, orders).otherwise(false).onSuccess(taken -> {
            if (!taken && state == State.IN_STEP) lose();
            if (!waiting.isEmpty()) send();
        });
    }

    /** Gathering every order is costly, so it waits until the dispatcher answers at all. */
    private void probe() {
        ask(Long.MAX_VALUE, List.of()).onSuccess(answered -> {
            if (state != State.LOST) return;
            state = State.AWAITING_ALL;
            askForAll.run();
        });
    }

    private Future<Boolean> ask(long number, List<Order> orders) {
        sending = true;
        return DispatcherBus.ORDERS
                .of(dispatcher)
                .ask(bus, new DispatcherBus.Orders(installation, epoch, number, orders))
                .andThen(result -> sending = false);
    }

    private void lose() {
        state = State.LOST;
        waiting = new ArrayList<>();
    }
}
