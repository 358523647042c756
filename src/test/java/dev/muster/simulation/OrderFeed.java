package dev.muster.simulation;

import dev.muster.core.Order;
import java.util.ArrayList;
import java.util.List;

/** Carries orders to one dispatcher in sequence, and asks for all of them afresh when a message may have been lost. */
final class OrderFeed {
    private final Simulation world;
    private final Life life;
    private final String dispatcher;
    private final long epoch;
    private final Runnable askForAll;
    private List<Order> waiting = new ArrayList<>();
    private State state = State.AWAITING_ALL;
    private long sequence;
    private boolean sending;
    private Dispatcher receiver;

    private enum State {
        IN_STEP,
        LOST,
        AWAITING_ALL
    }

    OrderFeed(Simulation world, Life life, String dispatcher, long epoch, Runnable askForAll) {
        this.world = world;
        this.life = life;
        this.dispatcher = dispatcher;
        this.epoch = epoch;
        this.askForAll = askForAll;
    }

    void add(List<Order> orders, boolean afresh) {
        if (afresh) {
            state = State.IN_STEP;
            sequence = 0;
            waiting.clear();
        }
        if (state == State.IN_STEP) waiting.addAll(orders);
        send();
    }

    void close() {
        state = State.LOST;
    }

    void tick() {
        Dispatcher current = world.dispatchers.get(dispatcher);
        if (sending || !current.isReachable()) return;
        if (state == State.LOST || (state == State.IN_STEP && current != receiver)) {
            state = State.AWAITING_ALL;
            askForAll.run();
        }
    }

    private void send() {
        if (sending || state != State.IN_STEP || (waiting.isEmpty() && sequence > 0)) return;
        List<Order> orders = waiting;
        waiting = new ArrayList<>();
        long number = sequence++;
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
                        if (!taken && state == State.IN_STEP) state = State.LOST;
                        send();
                    });
                });
    }
}
