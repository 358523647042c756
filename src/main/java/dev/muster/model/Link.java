package dev.muster.model;

/** The state of the link to a site behind a proxy. */
@Capitalized
public enum Link {
    /** Its certificate is not yet checked, or is not the one on record, or it refuses our token. */
    AUTHENTICATING,
    STARTING,
    ENABLED,
    NOT_READY;

    public static final String PROVIDER = "proxy";
}
