package dev.muster.provider;

import java.util.List;

/** A call that is known to have changed nothing. Its message is shown to users, and holds the cloud's own words and no secret. */
public final class CloudFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Sort {
        /** The credentials are refused or lack a right, or the cloud is not trusted or may not be dialled. */
        DENIED,
        /** Something that was named does not exist, or cannot be used. */
        INVALID,
        /** Out of quota, hosts or addresses. */
        FULL,
        /** Throttled, or not in a state for this yet. */
        BUSY,
        /** No connection came about. */
        UNREACHED
    }

    private final Sort sort;

    public CloudFault(Sort sort, String message) {
        super(message, null, false, false);
        this.sort = sort;
    }

    public static CloudFault invalid(String message) {
        return new CloudFault(Sort.INVALID, message);
    }

    public Sort sort() {
        return sort;
    }

    public static boolean is(Throwable cause, Sort... sorts) {
        return cause instanceof CloudFault fault && List.of(sorts).contains(fault.sort);
    }
}
