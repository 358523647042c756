package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.model.Key;
import dev.muster.model.Principal;
import java.util.List;

/** A token's reach and expiry, in words. */
public final class TokenView {
    public static final String HOW_TO_MAKE_ONE = "Make one with `muster token create NAME --role ROLE`.";

    private TokenView() {}

    /** Takes a token's spec, or the answer of {@code whoami}. */
    public static String scope(Document rights) {
        if (rights.has("cluster")) return "cluster " + new Key(rights.text("clusterNamespace"), rights.text("cluster"));
        List<String> namespaces = rights.texts("namespaces");
        return namespaces.isEmpty() || namespaces.contains(Principal.EVERY_NAMESPACE)
                ? "all namespaces"
                : String.join(",", namespaces);
    }

    /** Takes a token's status, or the answer of {@code whoami}. */
    public static String expiry(Document status) {
        return status.has("expiresAt") ? status.text("expiresAt").replaceFirst("\\.\\d+Z$", "Z") : "never";
    }
}
