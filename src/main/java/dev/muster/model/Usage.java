package dev.muster.model;

/** What one instance uses at present. It is asked for when somebody wants it, and never stored. */
public record Usage(String uid, Cpu cpu, Bytes memory) {}
