package dev.muster.core.fleet;

import java.time.Instant;

/** All that a decision may look at. */
public record Situation(
        Fleet fleet, Outages outages, Gauges gauges, Homes homes, Policy policy, Ids ids, Instant now) {}
