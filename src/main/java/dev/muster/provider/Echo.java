package dev.muster.provider;

import dev.muster.model.Confidential;
import io.vertx.core.json.Json;

/** A peer, or a proxy in front of it, may repeat a request in its complaint. Its words go into statuses, events and logs. */
public final class Echo {
    /** A shorter text turns up in any words by chance, and the gaps would give it away. */
    private static final int SHORTEST = 6;

    private Echo() {}

    /** Without the secret as it is, and as JSON and XML write it. */
    public static String without(Confidential secret, String words) {
        String text = secret.text();
        if (text.length() < SHORTEST) return words;
        String json = Json.encode(text);
        return words.replace(json.substring(1, json.length() - 1), secret.toString())
                .replace(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), secret.toString())
                .replace(text, secret.toString());
    }
}
