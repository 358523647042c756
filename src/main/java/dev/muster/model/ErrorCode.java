package dev.muster.model;

/** The stable part of a refusal, with the HTTP status that it takes. */
@Capitalized
public enum ErrorCode {
    /** A document is not well formed, or a field or parameter is wrong. */
    INVALID(400),
    UNAUTHENTICATED(401),
    /** The token is valid, and its role or its namespaces do not allow this. */
    FORBIDDEN(403),
    NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    ALREADY_EXISTS(409),
    /** The resource is in no state for this request. */
    CONFLICT(409),
    NO_ROOM(409),
    QUOTA_EXCEEDED(409),
    REVISION_GONE(410),
    PRECONDITION_FAILED(412),
    TOO_LARGE(413),
    UNSUPPORTED_MEDIA_TYPE(415),
    IDEMPOTENCY_KEY_REUSED(422),
    OVERLOADED(429),
    INTERNAL(500),
    CLUSTER_NOT_ANSWERING(502),
    SCHEDULER_FAILED(502),
    /** Nothing was done. */
    UNAVAILABLE(503),
    /** The write may or may not have been stored. */
    OUTCOME_UNKNOWN(503);

    private final int status;

    ErrorCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}
