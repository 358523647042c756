package dev.muster.service.dispatcher;

import dev.muster.bus.DispatcherBus.Orders;
import dev.muster.bus.Licence;
import dev.muster.bus.meter.Sample;
import dev.muster.core.Order;
import dev.muster.core.dispatch.Pace;
import dev.muster.core.dispatch.Worklist;
import dev.muster.model.Berth;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Providers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps in step with the controller's orders, and hands each to the lane of its cluster. */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private static final long OUT_OF_STEP = -2;

    private final Map<String, Lane> lanes = new HashMap<>();
    private final Licence licence = new Licence();
    private final Pace pace;
    private final Function<Profile, ClusterLink> links;
    private final Outbox outbox;
    private final Switchboard switchboard;
    private final Cartographer cartographer;
    private final Eraser eraser;
    private final CloudDesk clouds;
    private @Nullable Authority authority;
    private long sequence;

    Dispatcher(Vertx vertx, Settings settings, Providers providers, int mostCalls) {
        this.pace = Pace.every(settings.collector().interval());
        this.links = profile -> providers
                .find(profile.provider())
                .orElseThrow(() -> new IllegalStateException("provider " + profile.provider() + " is not installed"))
                .link(vertx, settings, profile);
        this.outbox = new Outbox(vertx);
        this.clouds = new CloudDesk(vertx, settings, providers, licence, this::lane, this::authority);
        this.switchboard =
                new Switchboard(vertx, settings.collector().timeout(), mostCalls, this::authority, this::lane, outbox);
        this.cartographer = new Cartographer(vertx, settings.collector(), lanes, this::authority);
        this.eraser = new Eraser(vertx, settings.collector().timeout(), lanes, this::authority);
    }

    CloudDesk clouds() {
        return clouds;
    }

    void sample(List<Sample> samples) {
        switchboard.sample(samples);
    }

    Optional<Lane> lane(String clusterUid) {
        return Optional.ofNullable(lanes.get(clusterUid));
    }

    /** A member that has lapsed drops its orders. */
    Future<Void> followMember(EventBus bus) {
        return licence.follow(bus, () -> {
            clear();
            sequence = OUT_OF_STEP;
        });
    }

    Future<Boolean> take(Orders message) {
        if (!licence.isValid()) return Future.failedFuture("This member stands aside.");
        var sender = new Authority(message.installation(), message.epoch());
        if (authority != null
                && authority.installation().equals(sender.installation())
                && sender.epoch() < authority.epoch()) {
            return Future.failedFuture("Orders of epoch %d are refused: a controller of epoch %d has taken over."
                    .formatted(sender.epoch(), authority.epoch()));
        }
        if (message.sequence() == 0) {
            message.orders().stream()
                    .filter(Order.Track.class::isInstance)
                    .forEach(kept -> lanes.remove(kept.clusterUid()));
            lanes.values().forEach(Lane::handOver);
            clear();
        } else if (!sender.equals(authority) || message.sequence() != sequence + 1) {
            return Future.succeededFuture(false);
        }
        authority = sender;
        sequence = message.sequence();
        Instant now = switchboard.now();
        // Orders that come with their cluster's first were given to another dispatcher before,
        // or to an earlier life of this one.
        var fresh = new HashMap<String, List<Berth>>();
        for (Order order : message.orders()) {
            if (order instanceof Order.Track && !lanes.containsKey(order.clusterUid()))
                fresh.put(order.clusterUid(), new ArrayList<>());
            List<Berth> inherited = fresh.get(order.clusterUid());
            if (inherited != null && order instanceof Order.Start start)
                inherited.add(start.assignment().berth());
            if (inherited != null && order instanceof Order.Stop stop) inherited.add(stop.berth());
            cartographer.follow(order, message.sequence() == 0);
            if (order instanceof Order.Erase erase) eraser.take(erase);
            else if (order instanceof Order.Build build) clouds.build(build.plan());
            else if (!(order instanceof Order.Advertise)) follow(order, now);
        }
        fresh.forEach((uid, berths) -> lane(uid).ifPresent(lane -> lane.inherit(berths)));
        return Future.succeededFuture(true);
    }

    /** Nothing is called before the first orders, which bring it. */
    private Authority authority() {
        return Objects.requireNonNull(authority);
    }

    /** No link is told to forget: the orders for its cluster may follow in a later message. */
    private void clear() {
        lanes.clear();
        switchboard.clear();
        outbox.clear();
        cartographer.clear();
        eraser.clear();
        clouds.clear();
    }

    private void follow(Order order, Instant now) {
        if (order instanceof Order.Track track) {
            lanes.computeIfAbsent(order.clusterUid(), uid -> new Lane(track, new Worklist(pace), links, licence))
                    .follow(track);
        }
        Lane lane = lanes.get(order.clusterUid());
        if (lane == null) {
            if (order instanceof Order.Start || order instanceof Order.Stop)
                LOG.error("Dropped an order for cluster {}, which is not tracked", order.clusterUid());
            return;
        }
        lane.worklist.take(order, now);
        switchboard.plan(lane);
        if (order instanceof Order.Leave leave) {
            outbox.drop(lane.cluster(), leave.instanceUid());
        } else if (order instanceof Order.Untrack || order instanceof Order.HandOver) {
            lanes.remove(order.clusterUid());
            clouds.leave(order.clusterUid());
            outbox.drop(lane.cluster());
            if (order instanceof Order.Untrack) lane.forget();
            else lane.handOver();
        }
    }
}
