package dev.muster.provider.proxy;

import dev.muster.model.InvalidField;
import dev.muster.rpc.PeerText;

/** The site answered with something that {@code site.proto} does not allow. */
final class BadReply extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadReply(IllegalArgumentException invalid) {
        super(
                "The site's answer is not valid: %s. Hold its software against site.proto.".formatted(fault(invalid)),
                null,
                false,
                false);
    }

    private static String fault(IllegalArgumentException invalid) {
        String subject = invalid instanceof InvalidField named
                ? (named.field().isEmpty() ? "an amount" : named.field()) + " "
                : "";
        return PeerText.tidy((subject + invalid.getMessage()).replaceFirst("\\.$", ""));
    }
}
