package dev.muster.model;

/** The forms that an instance can take. */
public enum RunKind {
    PROCESS,
    CONTAINER,
    VM
}
