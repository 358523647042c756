package dev.muster.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One call of the API.
 *
 * @param path what follows {@code /api/v1}, with its query
 * @param contentType empty when there is no body
 * @param patience how long the answer may take
 */
public record Request(String method, String path, String contentType, BodyPublisher body, Duration patience) {
    // Each is longer than the server's own limit, so that its explanation arrives.
    private static final Duration READING = Duration.ofSeconds(45);
    private static final Duration WRITING = Duration.ofMinutes(11);

    public static Request get(String path) {
        return new Request("GET", path, "", BodyPublishers.noBody(), READING);
    }

    public static Request write(String method, String path) {
        return new Request(method, path, "", BodyPublishers.noBody(), WRITING);
    }

    public Request withBody(String type, byte[] content) {
        return new Request(method, path, type, BodyPublishers.ofByteArray(content), patience);
    }

    public Request withJson(Document document) {
        return withBody("application/json", document.json().getBytes(UTF_8));
    }

    public Request within(Duration limit) {
        return new Request(method, path, contentType, body, limit);
    }

    /** Adds a query parameter, unless the value is null. */
    public Request with(String name, @Nullable Object value) {
        if (value == null) return this;
        String encoded = URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
        return new Request(
                method, path + (path.contains("?") ? "&" : "?") + name + "=" + encoded, contentType, body, patience);
    }

    public Request withFlag(String name, boolean set) {
        return set ? with(name, true) : this;
    }

    boolean writes() {
        return !method.equals("GET");
    }
}
