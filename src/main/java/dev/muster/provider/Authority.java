package dev.muster.provider;

/** On whose behalf a call is made. A cluster that can, refuses an epoch older than one it has seen from that installation. */
public record Authority(String installation, long epoch) {}
