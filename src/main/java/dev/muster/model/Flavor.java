package dev.muster.model;

/**
 * A size of machine.
 *
 * @param id what its cloud wants to be told
 * @param size its CPU and memory
 * @param automatic whether it may be picked for a workload that names no flavor
 */
public record Flavor(String id, String name, Resources size, boolean automatic) {}
