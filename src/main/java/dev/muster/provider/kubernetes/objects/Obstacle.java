package dev.muster.provider.kubernetes.objects;

/**
 * Why an instance does not run, or cannot be reached.
 *
 * @param queued whether it only waits, and nobody has found fault with it
 */
record Obstacle(String message, boolean queued) {}
