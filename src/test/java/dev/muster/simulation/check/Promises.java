package dev.muster.simulation.check;

import java.util.Map;

/**
 * What the users asked for, in their own terms. Workloads go by name.
 *
 * @param waitsFor for each, those that must be active before an instance of it is let start, with their minimums
 * @param atMostOne for each, the most replicas that it is ever given
 */
public record Promises(Map<String, Map<String, Integer>> waitsFor, Map<String, Integer> atMostOne) {}
