package dev.muster.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A client of the REST API that shares no code with the server. A path without a leading slash is under {@code /api/v1/}. */
public final class Api {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;
    private final String token;
    private final Duration patience;

    public record Answer(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (JsonProcessingException notJson) {
                throw new AssertionError("Not JSON: " + body, notJson);
            }
        }

        /** The body of an answer that must be a success. */
        public JsonNode ok() {
            assertThat(status).as(body).isBetween(200, 299);
            return json();
        }
    }

    public Api(String url, String token) {
        this(url, token, Duration.ofMinutes(2));
    }

    public Api(String url, String token, Duration patience) {
        this.patience = patience;
        this.url = url;
        this.token = token;
    }

    public Answer get(String path) {
        return send("GET", path, null);
    }

    public Answer post(String path, String json) {
        return send("POST", path, json, "Content-Type", "application/json");
    }

    public Answer put(String path, String json) {
        return send("PUT", path, json, "Content-Type", "application/json");
    }

    public Answer patch(String path, String json) {
        return send("PATCH", path, json, "Content-Type", "application/merge-patch+json");
    }

    public Answer delete(String path) {
        return send("DELETE", path, null);
    }

    public Answer apply(String yaml) {
        return send("POST", "apply", yaml, "Content-Type", "application/yaml");
    }

    /** The items of all pages. */
    public List<JsonNode> list(String path) {
        var items = new ArrayList<JsonNode>();
        for (JsonNode page = get(path).ok(); ; ) {
            page.path("items").forEach(items::add);
            if (!page.has("next")) return items;
            page = get(path + (path.contains("?") ? "&" : "?") + "cursor="
                            + page.get("next").asText())
                    .ok();
        }
    }

    /** The whole feed, oldest first. */
    public List<JsonNode> events() {
        var events = new ArrayList<JsonNode>();
        for (long after = 0; ; ) {
            JsonNode page = get("events?after=" + after).ok();
            page.path("items").forEach(events::add);
            after = page.get("through").asLong();
            if (after == page.get("revision").asLong()) return events;
        }
    }

    /** Headers are names and values in turn. Throws {@link UncheckedIOException} when no answer comes. */
    public Answer send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(url + (path.startsWith("/") ? "" : "/api/v1/") + path))
                .timeout(patience)
                .header("Authorization", "Bearer " + token)
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        for (int i = 0; i < headers.length; i += 2) request.setHeader(headers[i], headers[i + 1]);
        try {
            HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.headers(), response.body());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
