package dev.muster.simulation;

import dev.muster.core.Order;
import dev.muster.core.dispatch.OrderQueue;
import java.util.List;

/** Carries the messages of a real {@link OrderQueue} to one dispatcher, or loses them. */
final class OrderFeed {
    private final Simulation world;
    private final Life life;
    private final String dispatcher;
    private final long epoch;
    private final Runnable askForAll;
    private final OrderQueue queue = new OrderQueue();
    private boolean sending;
    private Dispatcher receiver;

    OrderFeed(Simulation world, Life life, String dispatcher, long epoch, Runnable askForAll) {
        this.world = world;
        this.life = life;
        this.dispatcher = dispatcher;
        this.epoch = epoch;
        this.askForAll = askForAll;
    }

    void add(List<Order> orders, boolean afresh) {
        queue.add(orders, afresh);
        send();
    }

    void close() {
        queue.close();
    }

    void tick() {
        Dispatcher current = world.dispatchers.get(dispatcher);
        if (sending || !current.isReachable()) return;
        if (current != receiver) queue.lose();
        if (queue.recover()) askForAll.run();
    }

    private void send() {
        if (sending || !queue.hasNews()) return;
        long number = queue.sequence();
        List<Order> orders = queue.take();
        sending = true;
        Timeline time = world.time;
        boolean lost = world.faults.strikes(Fault.ORDERS_LOST, dispatcher);
        // The message outlives its sender.
        time.after(
                world.faults.strikes(Fault.ORDERS_LATE, dispatcher) ? time.between(500, 10_000) : time.between(1, 10),
                () -> {
                    receiver = world.dispatchers.get(dispatcher);
                    boolean taken = !lost && receiver.isReachable() && receiver.take(epoch, number, orders);
                    life.after(1, () -> {
                        sending = false;
                        if (!taken) queue.lose();
                        send();
                    });
                });
    }
}
