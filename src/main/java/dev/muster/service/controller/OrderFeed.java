package dev.muster.service.controller;

import dev.muster.bus.DispatcherBus;
import dev.muster.core.Order;
import dev.muster.core.dispatch.OrderQueue;
import dev.muster.core.dispatch.OrderQueue.State;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Carries committed orders to one dispatcher, one message at a time, and checks now and then that it is still in step. */
final class OrderFeed {
    private static final Duration CHECK_EVERY = Duration.ofSeconds(5);

    private final EventBus bus;
    private final String dispatcher;
    private final String installation;
    private final long epoch;
    private final Runnable askForAll;
    private final OrderQueue queue = new OrderQueue();
    private boolean sending;
    private Instant nextCheck = Instant.EPOCH;

    OrderFeed(EventBus bus, String dispatcher, String installation, long epoch, Runnable askForAll) {
        this.bus = bus;
        this.dispatcher = dispatcher;
        this.installation = installation;
        this.epoch = epoch;
        this.askForAll = askForAll;
    }

    void add(List<Order> orders, boolean afresh) {
        queue.add(orders, afresh);
        if (queue.hasNews()) send();
    }

    void tick(Instant now) {
        if (sending || (queue.state() == State.IN_STEP && now.isBefore(nextCheck))) return;
        nextCheck = now.plus(CHECK_EVERY);
        if (queue.state() == State.LOST) probe();
        else send();
    }

    void close() {
        queue.close();
    }

    private void send() {
        if (sending || queue.state() != State.IN_STEP) return;
        long number = queue.sequence();
        ask(number, queue.take()).otherwise(false).onSuccess(taken -> {
            if (!taken) queue.lose();
            if (queue.hasNews()) send();
        });
    }

    /** Gathering every order is costly, so it waits until the dispatcher answers at all. */
    private void probe() {
        ask(Long.MAX_VALUE, List.of()).onSuccess(answered -> {
            if (queue.recover()) askForAll.run();
        });
    }

    private Future<Boolean> ask(long number, List<Order> orders) {
        sending = true;
        return DispatcherBus.ORDERS
                .of(dispatcher)
                .ask(bus, new DispatcherBus.Orders(installation, epoch, number, orders))
                .andThen(result -> sending = false);
    }
}
