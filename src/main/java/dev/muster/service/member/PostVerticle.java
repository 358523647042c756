package dev.muster.service.member;

import dev.muster.bus.Address;
import dev.muster.bus.Addressee;
import dev.muster.bus.MemberBus;
import dev.muster.bus.MemberBus.Errand;
import dev.muster.bus.Topic;
import dev.muster.bus.Unheard;
import dev.muster.core.member.Outlook;
import dev.muster.model.Member;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries messages between this member's parts and the others'.
 *
 * <p>An ask ends as soon as its member is given up. What comes from a member that is given up is refused, so nothing that
 * waited in a socket through a freeze or a partition takes effect afterwards.
 */
public final class PostVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(PostVerticle.class);
    private static final String INBOX = "muster.inbox";

    /** How long a message waits for a controller. A clean handover takes less, so clients do not notice one. */
    private static final long PATIENCE_MILLIS = 3000;

    private static final long RETRY_MILLIS = 50;
    private static final int MOST_UNDER_WAY = 50_000;

    /** A notice has no timeout. */
    private record Parcel(
            String from, String address, @Nullable Duration timeout, Object body) {}

    private record Flight(String member, String process, Promise<Object> answer) {}

    private final String name;
    private final Set<Flight> flights = new HashSet<>();
    private @Nullable Outlook outlook;
    private int underWay;

    public PostVerticle(String name) {
        this.name = name;
    }

    @Override
    public Future<?> start() {
        EventBus bus = vertx.eventBus();
        var started = new ArrayList<Future<?>>(List.of(
                MemberBus.OUTLOOK.listen(bus, this::follow),
                MemberBus.POST.serve(bus, this::take),
                bus.<byte[]>consumer(MemberBus.at(INBOX, name), this::receive).completion()));
        for (Topic<?> topic : MemberBus.SHARED) started.add(topic.listenToOwn(bus, notice -> spread(topic, notice)));
        return Future.all(started);
    }

    private void follow(Outlook latest) {
        outlook = latest;
        long now = MemberBus.now();
        for (Flight flight : List.copyOf(flights)) {
            if (!latest.reaches(flight.member(), now) || !flight.process().equals(processOf(latest, flight.member())))
                flight.answer().tryFail("member %s has stopped answering".formatted(flight.member()));
        }
    }

    private Future<Object> take(Errand errand) {
        if (underWay >= MOST_UNDER_WAY) return unheard(MOST_UNDER_WAY + " messages wait for other members already");
        underWay++;
        long giveUpAt = errand.to() instanceof Addressee.ActiveController
                ? MemberBus.now() + Math.min(PATIENCE_MILLIS, errand.timeout().toMillis() / 2)
                : Long.MIN_VALUE;
        return persist(errand, giveUpAt).andThen(done -> underWay--);
    }

    private Future<Object> persist(Errand errand, long giveUpAt) {
        return deliver(errand).recover(cause -> {
            if (!Unheard.explains(cause)) return Future.failedFuture(cause);
            long now = MemberBus.now();
            if (now >= giveUpAt || outlook == null || !outlook.isCurrent(now)) return unheard(Unheard.reason(cause));
            return vertx.timer(RETRY_MILLIS).compose(due -> persist(errand, giveUpAt));
        });
    }

    private Future<Object> deliver(Errand errand) {
        Outlook seen = outlook;
        long now = MemberBus.now();
        if (seen == null) return unheard("this member has not joined the others yet");
        if (errand.to() instanceof Addressee.Named named) return deliver(errand, seen, named.member());
        if (!seen.isCurrent(now)) return unheard("this member has no word from the database");
        if (errand.to() instanceof Addressee.Dispatcher dispatcher) {
            return seen.roll().members().stream()
                    .filter(member -> member.card().dispatchers().contains(dispatcher.name()))
                    .findFirst()
                    .map(member -> deliver(errand, seen, member.name()))
                    .orElseGet(() -> unheard("its member is away"));
        }
        String active = seen.roll().active().map(Member::name).orElse(null);
        if (active == null) return unheard("no member is active");
        return seen.isLively(active, now) ? deliver(errand, seen, active) : silent(active);
    }

    private Future<Object> deliver(Errand errand, Outlook seen, String member) {
        if (seen.isSelf(member)) return askHere(errand.address(), errand.timeout(), errand.request());
        if (!seen.reaches(member, MemberBus.now())) return silent(member);
        var flight = new Flight(member, processOf(seen, member), Promise.promise());
        flights.add(flight);
        var parcel = new Parcel(name, errand.address(), errand.timeout(), errand.request());
        var options = new DeliveryOptions().setSendTimeout(errand.timeout().toMillis());
        aside(() -> Packing.pack(parcel))
                .compose(bytes -> vertx.eventBus().<byte[]>request(MemberBus.at(INBOX, member), bytes, options))
                .compose(reply -> aside(() -> Packing.unpack(reply.body())))
                .onComplete(flight.answer()::tryComplete, flight.answer()::tryFail);
        return flight.answer().future().andThen(done -> flights.remove(flight));
    }

    private void spread(Topic<?> topic, Object notice) {
        Outlook seen = outlook;
        if (seen == null) return;
        byte[] parcel = Packing.pack(new Parcel(name, topic.name(), null, notice));
        for (String member : seen.contacts().keySet()) {
            if (seen.isLively(member, MemberBus.now())) vertx.eventBus().send(MemberBus.at(INBOX, member), parcel);
        }
    }

    private void receive(Message<byte[]> message) {
        if (message.replyAddress() == null) {
            if (Packing.unpack(message.body()) instanceof Parcel parcel && isTimely(parcel))
                new Topic<>(parcel.address()).relay(vertx.eventBus(), parcel.body());
            return;
        }
        aside(() -> (Parcel) Packing.unpack(message.body()))
                .compose(parcel -> isTimely(parcel)
                        ? askHere(parcel.address(), Objects.requireNonNull(parcel.timeout()), parcel.body())
                        : unheard("member %s does not reach member %s".formatted(name, parcel.from())))
                .compose(answer -> aside(() -> Packing.pack(answer)))
                .onComplete(message::reply, cause -> Address.fail(message, cause));
    }

    private boolean isTimely(Parcel parcel) {
        return outlook != null && outlook.reaches(parcel.from(), MemberBus.now());
    }

    private Future<Object> askHere(String address, Duration timeout, Object request) {
        return new Address<Object, Object>(address, timeout)
                .ask(vertx.eventBus(), request)
                .recover(
                        cause -> Unheard.explains(cause) ? unheard(Unheard.reason(cause)) : Future.failedFuture(cause));
    }

    /** A large message must not hold up the small ones. */
    private <T> Future<T> aside(Callable<T> coding) {
        return vertx.executeBlocking(coding, false)
                .onFailure(cause -> LOG.error("A message between members was dropped", cause));
    }

    private static String processOf(Outlook seen, String member) {
        return Objects.requireNonNull(seen.contacts().get(member)).process();
    }

    private static Future<Object> silent(String member) {
        return unheard("member %s does not answer".formatted(member));
    }

    private static Future<Object> unheard(String why) {
        return Future.failedFuture(new Unheard(why));
    }
}
