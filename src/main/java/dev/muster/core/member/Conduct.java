package dev.muster.core.member;

import dev.muster.model.Member;
import dev.muster.model.Roll;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Decides whether a member works, and whether it wants the controller's lease.
 *
 * <p>A member stops working before the others can take its share: either before it says so, or before its place in the
 * roll runs out, which it counts from the sending of a beat and the database from the storing.
 */
public final class Conduct {
    public static final int BEATS_A_LEASE = 10;
    private static final long NEVER = Long.MIN_VALUE;

    private final Member.Card card;
    private final Duration lease;
    private final Map<String, Outlook.Contact> contacts = new TreeMap<>();
    private Roll roll = Roll.EMPTY;
    private long stint;
    private long goodUntil = NEVER;
    private long currentSince = NEVER;
    private long outreachedSince = NEVER;
    private boolean working;
    private boolean candidate;
    private boolean leaving;

    public Conduct(Member.Card card, Duration lease) {
        this.card = card;
        this.lease = lease;
    }

    /** Another member has answered the ping that was sent at that time. */
    public void heard(String member, String process, long sentAt) {
        contacts.merge(
                member, new Outlook.Contact(process, sentAt), (old, fresh) -> fresh.at() < old.at() ? old : fresh);
    }

    public void offer(boolean canControl) {
        candidate = canControl;
    }

    public void leave() {
        leaving = true;
        stopWorking();
    }

    public Outlook outlook(long now) {
        if (now >= goodUntil) stopWorking();
        List<String> reaches = contacts.entrySet().stream()
                .filter(other -> now - other.getValue().at() < lease.toMillis())
                .map(Map.Entry::getKey)
                .toList();
        return new Outlook(
                new Member(card, stint, working, candidate && !leaving, reaches),
                roll,
                goodUntil,
                Map.copyOf(contacts),
                lease.toMillis());
    }

    /** Show the parts the {@link #outlook} first. */
    public Beat beat(long now) {
        Outlook outlook = outlook(now);
        return new Beat(outlook.self(), wantsLease(outlook, now), leaving, lease);
    }

    /** The database has stored the beat that was sent at that time. */
    public void stored(long sentAt, Roll answer, long now) {
        if (now >= goodUntil) {
            stopWorking();
            currentSince = now;
        }
        roll = answer;
        // Another process may still have this name.
        if (answer.members().stream().anyMatch(member -> member.card().process().equals(card.process())))
            goodUntil = sentAt + lease.toMillis();
        Outlook outlook = outlook(now);
        // A dead controller's lease runs out well within this patience.
        boolean led = answer.active()
                .map(active -> outlook.heardWithin(active.name(), 2 * lease.toMillis(), now))
                .orElse(true);
        if (led && !leaving && outlook.isCurrent(now)) working = true;
        else stopWorking();
    }

    /** After an outage of the database, the others get time to return, so that their shares need not move. */
    private boolean wantsLease(Outlook outlook, long now) {
        if (!candidate || !working) return false;
        if (!isOutreached(outlook.self())) outreachedSince = NEVER;
        else if (outreachedSince == NEVER) outreachedSince = now;
        if (outlook.leads(now)) return outreachedSince == NEVER || now - outreachedSince < lease.toMillis() / 2;
        return outreachedSince == NEVER && now - currentSince >= 3 * lease.toMillis() / BEATS_A_LEASE;
    }

    /** When the event bus is split, the lease goes to the larger side. */
    private boolean isOutreached(Member self) {
        boolean inMajority = 2 * (reach(self) + 1) > roll.members().size();
        return !inMajority
                && roll.members().stream()
                        .anyMatch(other ->
                                other.candidate() && !other.name().equals(self.name()) && reach(other) > reach(self));
    }

    private long reach(Member member) {
        return roll.members().stream()
                .filter(other -> member.reaches().contains(other.name()))
                .count();
    }

    private void stopWorking() {
        if (working) stint++;
        working = false;
    }
}
