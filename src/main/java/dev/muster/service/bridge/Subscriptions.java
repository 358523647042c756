package dev.muster.service.bridge;

import dev.muster.bus.Asker;
import dev.muster.bus.EventFilter;
import dev.muster.bus.Gate;
import dev.muster.bus.LiveFeed;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.format.Json;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who follows the event feed. An address names a subscription only within its own connection. */
final class Subscriptions {
    static final String ADDRESS = Operations.PREFIX + "events";

    private final Vertx vertx;
    private final Gate gate;
    private final Shares<Holder> places;
    private final LiveFeed<List<byte[]>> feed;
    private final Map<Connection, Map<String, Subscription>> byConnection = new HashMap<>();

    /** The reply to a {@code register}: the revision after which the events start. */
    record Begun(long after) {}

    /** The reply to an {@code unregister}. */
    record Ended() {}

    Subscriptions(Vertx vertx, Gate gate, Asker asker, Limits limits) {
        this.gate = gate;
        this.vertx = vertx;
        this.places = new Shares<>(limits.subscriptions());
        this.feed = new LiveFeed<>(
                vertx, asker, events -> events.stream().map(Json::showBytes).toList());
    }

    Future<Void> start() {
        return feed.start();
    }

    Future<Outcome<Answer>> register(Connection connection, Call call) {
        String address = call.frame().address();
        if (!address.equals(ADDRESS) && !address.startsWith(ADDRESS + ".")) {
            return Call.refuse(new Problem(
                    ErrorCode.NOT_FOUND,
                    "Nothing is published at \"" + address + "\".",
                    "Register at %s, or at %s.LABEL with a label of your own.".formatted(ADDRESS, ADDRESS)));
        }
        return call.withOnly(Headers.Following.class, following -> {
            Problem obstacle = obstacle(connection, address, call.holder());
            if (obstacle != null) return Call.refuse(obstacle);
            places.add(call.holder(), 1);
            var subscription = new Subscription(connection, address, call.principal());
            byConnection.computeIfAbsent(connection, none -> new HashMap<>()).put(address, subscription);
            return feed.placeOf(following.filter(call.purview()), following.after())
                    .compose(place -> {
                        if (place instanceof Outcome.Ok<Long> after)
                            subscription.begin(following.filter(call.purview()), after.value());
                        else subscription.leave();
                        return Call.then(place, after -> Call.answer(new Begun(after)));
                    });
        });
    }

    Future<Outcome<Answer>> unregister(Connection connection, Call call) {
        String address = call.frame().address();
        Subscription subscription = of(connection).get(address);
        if (subscription == null) {
            return Call.refuse(new Problem(
                    ErrorCode.NOT_FOUND,
                    "This connection is not registered at \"" + address + "\".",
                    "Give the address of an earlier register."));
        }
        subscription.leave();
        return Call.answer(new Ended());
    }

    void readOn(Connection connection) {
        List.copyOf(of(connection).values()).forEach(Subscription::readOn);
    }

    void forget(Connection connection) {
        List.copyOf(of(connection).values()).forEach(Subscription::leave);
        byConnection.remove(connection);
    }

    private Map<String, Subscription> of(Connection connection) {
        return byConnection.getOrDefault(connection, Map.of());
    }

    private @Nullable Problem obstacle(Connection connection, String address, Holder holder) {
        if (of(connection).containsKey(address)) {
            return new Problem(
                    ErrorCode.ALREADY_EXISTS,
                    "This connection is already registered at \"" + address + "\".",
                    "Unregister first, or register at %s.LABEL with another label.".formatted(ADDRESS));
        }
        if (of(connection).size() >= Limits.SUBSCRIPTIONS_OF_ONE)
            return full("this connection", Limits.SUBSCRIPTIONS_OF_ONE);
        return places.hasRoom(holder, 1) ? null : full("this token", (int) places.heldBy(holder));
    }

    private static Problem full(String whose, int most) {
        return new Problem(
                ErrorCode.OVERLOADED,
                "All %d subscriptions of %s are in use.".formatted(most, whose),
                "Unregister another, or poll " + Operations.PREFIX + "listEvents.");
    }

    /** It holds its address from the {@code register} on, while the store is still being asked for its place. */
    private final class Subscription implements LiveFeed.Reader<List<byte[]>> {
        private final Connection connection;
        private final String address;
        private final Holder holder;
        private LiveFeed<List<byte[]>>.@Nullable Follower follower;
        private final Runnable unwatch;
        private boolean left;

        Subscription(Connection connection, String address, Principal reader) {
            this.connection = connection;
            this.address = address;
            this.holder = Holder.of(reader);
            this.unwatch = gate.watch(reader, this::end);
        }

        void begin(EventFilter filter, long after) {
            if (left) return;
            follower = feed.follow(filter, after, Long.MAX_VALUE, this);
            // The reply goes out first.
            vertx.runOnContext(replied -> readOn());
        }

        void readOn() {
            if (follower != null) follower.readOn();
        }

        void leave() {
            if (left) return;
            left = true;
            places.release(holder, 1);
            unwatch.run();
            if (follower != null) follower.leave();
            of(connection).remove(address);
        }

        @Override
        public boolean hasRoom() {
            return connection.hasRoom();
        }

        @Override
        public void take(List<byte[]> events) {
            connection.write(Frames.events(address, events));
        }

        @Override
        public void end(@Nullable Problem cause) {
            leave();
            if (cause != null) connection.write(Frames.refusal(address, address, cause));
        }
    }
}
