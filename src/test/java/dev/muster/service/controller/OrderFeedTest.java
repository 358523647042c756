package dev.muster.service.controller;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.DispatcherBus;
import dev.muster.bus.DispatcherBus.Orders;
import dev.muster.bus.Envelope;
import dev.muster.core.Order;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OrderFeedTest {
    private static final List<Order> FIRST = List.of(new Order.Untrack("first"));
    private static final List<Order> SECOND = List.of(new Order.Untrack("second"));

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Context loop = vertx.getOrCreateContext();
    private final List<Orders> received = new CopyOnWriteArrayList<>();
    private final AtomicInteger askedForAll = new AtomicInteger();
    private final OrderFeed feed = new OrderFeed(vertx.eventBus(), "one", "here", 7, askedForAll::incrementAndGet);

    /** The dispatcher loses track at the third message of each series. */
    @BeforeEach
    void serve() {
        await(DispatcherBus.ORDERS.of("one").serve(vertx.eventBus(), message -> {
            received.add(message);
            return Future.succeededFuture(message.sequence() < 2);
        }));
    }

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void afterAMissedMessageItAsksForAllOrdersAndStartsAfresh() {
        loop.runOnContext(turn -> {
            feed.add(FIRST, true);
            feed.add(SECOND, false);
        });
        eventually(() -> assertThat(received).containsExactly(message(0, FIRST), message(1, SECOND)));

        eventually(() -> {
            loop.runOnContext(turn -> feed.tick(Instant.EPOCH));
            assertThat(askedForAll).hasValue(1);
        });
        loop.runOnContext(turn -> {
            feed.add(FIRST, false);
            feed.add(SECOND, true);
        });

        eventually(() -> assertThat(received.subList(2, received.size()))
                .startsWith(message(2, List.of()), message(Long.MAX_VALUE, List.of()), message(0, SECOND)));
    }

    @Test
    void aFreshStartWithNoOrdersFollowsTheMessageInFlightAtOnce() {
        loop.runOnContext(turn -> {
            feed.add(FIRST, true);
            feed.add(List.of(), true);
        });

        eventually(() -> assertThat(received).containsExactly(message(0, FIRST), message(0, List.of())));
    }

    private static Orders message(long sequence, List<Order> orders) {
        return new Orders("here", 7, sequence, orders);
    }
}
