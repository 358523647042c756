package dev.muster.core.fleet;

import java.time.Instant;

/** All that a decision may look at. */
public record Situation(Fleet fleet, Outages outages, Homes homes, Policy policy, Ids ids, Instant now) {}
