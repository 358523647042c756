package dev.muster.provider.aws;

import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Xml;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What EC2 said to a call: a result, or an error with which it has changed nothing.
 *
 * @param code the error's; empty for a result
 */
record Answer(Xml body, String code, @Nullable CloudFault fault) {
    private static final Pattern BUSY = Pattern.compile(String.join(
            "|",
            "RequestLimitExceeded",
            "RequestResourceCountExceeded",
            ".*Throttl.*",
            "ConcurrentTagAccess",
            "InvalidPaginationToken",
            "Incorrect(Instance)?State",
            "InvalidInstanceID",
            "InvalidIPAddress\\.InUse",
            "Resource\\.AlreadyAssociated",
            // Muster names these only after it has made or seen them, and EC2 learns of them bit by bit.
            "Invalid(Instance|Allocation|Association|NetworkInterface)ID\\.NotFound"));
    private static final Pattern FULL = Pattern.compile(".*LimitExceeded.*|Insufficient.*|UnfulfillableCapacity");
    private static final Pattern DENIED = Pattern.compile(String.join(
            "|",
            "AuthFailure",
            "UnauthorizedOperation",
            "AccessDenied.*",
            "Blocked",
            "OptInRequired",
            "PendingVerification",
            "InvalidClientTokenId",
            "SignatureDoesNotMatch",
            "IncompleteSignature",
            "MissingAuthenticationToken",
            "RequestExpired",
            "ExpiredToken.*"));

    /** Empty for an error that leaves the outcome unknown. The code comes first: throttling and lack of capacity have status 5xx. */
    static Optional<CloudFault.Sort> sortOf(int status, String code) {
        if (BUSY.matcher(code).matches() || status == 429) return Optional.of(CloudFault.Sort.BUSY);
        if (FULL.matcher(code).matches()) return Optional.of(CloudFault.Sort.FULL);
        if (DENIED.matcher(code).matches() || status == 401 || status == 403)
            return Optional.of(CloudFault.Sort.DENIED);
        return status >= 300 && status < 500 && status != 408 ? Optional.of(CloudFault.Sort.INVALID) : Optional.empty();
    }

    boolean is(String... codes) {
        return List.of(codes).contains(code);
    }

    /** Throws the error, if it is one. */
    Xml result() {
        if (fault != null) throw fault;
        return body;
    }
}
