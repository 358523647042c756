package dev.muster.core.dispatch;

import dev.muster.core.Order;
import java.util.ArrayList;
import java.util.List;

/** The orders that wait for one dispatcher. Once a message may have been lost, it takes none until it is given all afresh. */
public final class OrderQueue {
    private static final int MOST_WAITING = 2_000_000;

    private List<Order> waiting = new ArrayList<>();
    private State state = State.AWAITING_ALL;
    private long sequence;

    public enum State {
        IN_STEP,
        /** Nobody has asked for all orders yet. */
        LOST,
        AWAITING_ALL,
        CLOSED
    }

    public State state() {
        return state;
    }

    public void add(List<Order> orders, boolean afresh) {
        if (afresh && state != State.CLOSED) {
            state = State.IN_STEP;
            sequence = 0;
            waiting = new ArrayList<>(orders);
        } else if (state == State.IN_STEP) {
            waiting.addAll(orders);
            if (waiting.size() > MOST_WAITING) lose();
        }
    }

    /** A fresh start is news even without orders, since it replaces the earlier ones. */
    public boolean hasNews() {
        return state == State.IN_STEP && (sequence == 0 || !waiting.isEmpty());
    }

    /** The number of the next message. */
    public long sequence() {
        return sequence;
    }

    /** The orders of that message. */
    public List<Order> take() {
        List<Order> orders = waiting;
        waiting = new ArrayList<>();
        sequence++;
        return orders;
    }

    /** The dispatcher may have missed a message. */
    public void lose() {
        if (state != State.IN_STEP) return;
        state = State.LOST;
        waiting = new ArrayList<>();
    }

    /** Returns whether it was lost, and the caller must therefore ask for all orders. */
    public boolean recover() {
        if (state != State.LOST) return false;
        state = State.AWAITING_ALL;
        return true;
    }

    public void close() {
        state = State.CLOSED;
    }
}
