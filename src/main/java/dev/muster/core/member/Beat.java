package dev.muster.core.member;

import dev.muster.model.Member;
import java.time.Duration;

/**
 * What a member writes to the database, many times in each lease. Unless it is the last, it renews the member's place in
 * the roll. If it wants the controller's lease, it takes or renews that too, and else gives it up.
 */
public record Beat(Member self, boolean wantsLease, boolean last, Duration lease) {}
