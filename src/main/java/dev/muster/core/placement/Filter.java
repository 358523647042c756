package dev.muster.core.placement;

/** A reason why a cluster cannot take an instance, in the order in which they are tried. */
public enum Filter {
    NOT_READY("not Ready"),
    NAMESPACE("not shared with the namespace"),
    CLUSTER("not named in where.cluster"),
    REGION("outside where.region"),
    ZONE("outside where.zone"),
    COUNTRY("outside where.country"),
    AREA("outside where.area"),
    PROVINCE("outside where.province"),
    CITY("outside where.city"),
    OPERATOR("of another operator"),
    PROVIDER("of another provider"),
    LABELS("without the labels"),
    TIER("in none of the tiers"),
    DISTANCE("not within near.withinKm"),
    RUN_KIND("unable to run this kind of instance"),
    HOST_ACCESS("whose hostAccess does not name the namespace"),
    TAINT("with a taint that is not tolerated"),
    NOT_NEAR("not where the instance must be"),
    TOO_NEAR("too near a workload that it keeps away from"),
    CORDONED("cordoned"),
    UNSUPPORTED("without support for all that the workload uses"),
    LEFT("that the instance is leaving"),
    LIMIT("at a max of spread or tiers"),
    ROOM("without room"),
    /** A scheduler in another process left it out of an exhaustive answer, and did not say why. */
    NOT_OFFERED("that its scheduler did not offer");

    private final String phrase;

    Filter(String phrase) {
        this.phrase = phrase;
    }

    /** Reads on from "3 clusters". */
    public String phrase() {
        return phrase;
    }
}
