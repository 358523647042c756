package dev.muster.rpc.pki;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A token that also says which authority its server has. It is written {@code SECRET.HEX}, and only the secret is sent. */
public record PinnedToken(String secret, Pin authority) {
    private static final Pattern FORM = Pattern.compile("(mst_[A-Za-z0-9_-]+)\\.([0-9a-f]{64})");

    public static Optional<PinnedToken> parse(String token) {
        Matcher parts = FORM.matcher(token);
        return parts.matches()
                ? Optional.of(new PinnedToken(parts.group(1), new Pin(parts.group(2))))
                : Optional.empty();
    }

    public String text() {
        return secret + "." + authority.hex();
    }

    @Override
    public String toString() {
        return "a token for " + authority;
    }
}
