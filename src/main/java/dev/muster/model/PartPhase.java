package dev.muster.model;

/** Where an application, or a part of one, is in its life. An application is never waiting, and is gone once terminated. */
@Capitalized
public enum PartPhase {
    /** For those before it. */
    WAITING,
    STARTING,
    ACTIVE,
    /** It was active. */
    INACTIVE,
    TERMINATING,
    /** Stopped. Unless it is being removed, it starts again in its turn. */
    TERMINATED
}
