package dev.muster.model;

/**
 * How far the emptying of a cluster, or of some of its nodes, has got.
 *
 * @param total the most instances that there were to move
 * @param waitingFor some of those that remain, and what holds them
 */
public record DrainProgress(
        int total, int remaining, @Default("") String waitingFor) {}
