package dev.muster.service.member;

import dev.muster.bus.MemberBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.member.Conduct;
import dev.muster.core.member.Outlook;
import dev.muster.model.Member;
import dev.muster.model.MemberSettings;
import dev.muster.model.Roll;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Beats in the database, pings the other members, and shows this member's parts the outlook. */
public final class MemberVerticle extends VerticleBase {
    private static final String PING = "muster.ping";
    private static final String PLAIN = "";

    /** A ping that says that the roll has changed. */
    private static final String LOOK = "look";

    private static final long HANDOVER_MILLIS = 1500;

    private final Member.Card card;
    private final Duration lease;
    private final List<String> others;
    private final Conduct conduct;
    private final RollLog log = new RollLog();
    private Future<?> beating = Future.succeededFuture();
    private boolean again;
    private boolean left;
    private long revision;

    public MemberVerticle(Member.Card card, MemberSettings settings) {
        this.card = card;
        this.lease = settings.lease();
        this.others = settings.others();
        this.conduct = new Conduct(card, lease);
    }

    @Override
    public Future<?> start() {
        EventBus bus = vertx.eventBus();
        return Future.all(
                        bus.<String>consumer(MemberBus.at(PING, card.name()), this::pinged)
                                .completion(),
                        MemberBus.CANDIDACY.listen(bus, conduct::offer))
                .onSuccess(listening -> vertx.setPeriodic(1, lease.toMillis() / Conduct.BEATS_A_LEASE, timer -> {
                    if (left) return;
                    pingAll(PLAIN);
                    beat();
                }));
    }

    /** Gives up its lease and then its share, and tells the others to look, so that nobody waits for a lease to run out. */
    @Override
    public Future<?> stop() {
        return handOver().transform(handed -> {
            left = true;
            conduct.leave();
            return tell().otherwiseEmpty();
        });
    }

    /** The successor has a moment to itself: sharing out this member's clusters keeps every other member busy. */
    private Future<?> handOver() {
        Outlook outlook = conduct.outlook(MemberBus.now());
        boolean hasHeir = outlook.crew(Member.Part.CONTROLLER).stream()
                .anyMatch(member -> member.candidate() && !outlook.isSelf(member.name()));
        if (!outlook.hasLease() || !hasHeir) return Future.succeededFuture();
        conduct.offer(false);
        return tell().compose(told -> vertx.timer(HANDOVER_MILLIS));
    }

    private Future<?> tell() {
        show();
        return beating.transform(earlier -> StoreBus.BEAT.ask(vertx.eventBus(), conduct.beat(MemberBus.now())))
                .timeout(lease.toMillis(), TimeUnit.MILLISECONDS)
                .compose(roll -> pingAll(LOOK).timeout(1, TimeUnit.SECONDS));
    }

    private void pinged(Message<String> ping) {
        ping.reply(card.process());
        if (!LOOK.equals(ping.body())) return;
        again = !beating.isComplete();
        beat();
    }

    private Future<?> pingAll(String word) {
        long sentAt = MemberBus.now();
        var options = new DeliveryOptions().setSendTimeout(lease.toMillis());
        return Future.join(others.stream()
                .map(other -> vertx.eventBus()
                        .<String>request(MemberBus.at(PING, other), word, options)
                        .onSuccess(answer -> conduct.heard(other, answer.body(), sentAt)))
                .toList());
    }

    private void beat() {
        show();
        if (left || !beating.isComplete()) return;
        long sentAt = MemberBus.now();
        beating = StoreBus.BEAT
                .ask(vertx.eventBus(), conduct.beat(sentAt))
                .onComplete(roll -> stored(sentAt, roll), log::failed);
    }

    private void stored(long sentAt, Roll roll) {
        boolean led = conduct.outlook(sentAt).leads(sentAt);
        conduct.stored(sentAt, roll, MemberBus.now());
        Outlook outlook = show();
        if (!led && outlook.leads(MemberBus.now())) pingAll(LOOK);
        // The active member's notices may be lost.
        if (roll.revision() != revision) StoreBus.COMMITTED.relay(vertx.eventBus(), roll.revision());
        revision = roll.revision();
        if (again) vertx.runOnContext(soon -> beat());
        again = false;
    }

    private Outlook show() {
        Outlook outlook = conduct.outlook(MemberBus.now());
        MemberBus.OUTLOOK.publish(vertx.eventBus(), outlook);
        if (!left) log.follow(outlook, MemberBus.now());
        return outlook;
    }
}
