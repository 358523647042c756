package dev.muster.service.rest;

import dev.muster.bus.RequestId;
import dev.muster.core.Reply;
import dev.muster.format.EntityTags;
import dev.muster.format.Json;
import dev.muster.format.ReaderWarnings;
import dev.muster.model.Key;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes a reply. A client that has left is no error. */
record Answer(HttpServerResponse response) {
    static final String JSON = "application/json";
    static final String TEXT = "text/plain; charset=utf-8";

    /** Common clients refuse a reply with more than 8 KiB of headers. */
    private static final int WARNING_BYTES = 6000;

    private static final int LONGEST_WARNING = 600;

    Future<Void> bytes(int status, String mediaType, byte[] content) {
        if (isOpen())
            start(status).putHeader(HttpHeaders.CONTENT_TYPE, mediaType).end(Buffer.buffer(content));
        return Future.succeededFuture();
    }

    Future<Void> nothing(int status) {
        if (isOpen()) start(status).end();
        return Future.succeededFuture();
    }

    Future<Void> text(String text) {
        return bytes(200, TEXT, text.getBytes(StandardCharsets.UTF_8));
    }

    Future<Void> json(int status, Object value) {
        return bytes(status, JSON, Json.showBytes(value));
    }

    Future<Void> resource(int status, Resource resource) {
        if (isOpen()) response.putHeader(HttpHeaders.ETAG, EntityTags.of(resource.metadata()));
        return json(status, resource);
    }

    Future<Void> reply(Reply reply, List<String> readerWarnings) {
        if (!isOpen()) return Future.succeededFuture();
        warn(reply, readerWarnings);
        Resource resource = reply.resource();
        if (resource == null || reply.effect() == Reply.Effect.DELETED)
            return nothing(reply.effect() == Reply.Effect.DELETING ? 202 : 204);
        int status = switch (reply.effect()) {
            case CREATED -> 201;
            case DELETING -> 202;
            default -> 200;
        };
        if (status != 200) {
            Key key = resource.key();
            String home = resource.kind().namespaced() ? "namespaces/" + key.namespace() + "/" : "";
            response.putHeader(
                    HttpHeaders.LOCATION, "/api/v1/" + home + resource.kind().plural() + "/" + key.name());
        }
        return resource(status, resource);
    }

    void problem(Problem problem) {
        refusal(problem, "application/problem+json", problem);
    }

    /** The status and headers of a problem, with a body of any shape. */
    void refusal(Problem problem, String mediaType, Object body) {
        if (!isOpen()) return;
        if (problem.status() == 429 || problem.status() == 503) response.putHeader("Retry-After", "1");
        if (problem.status() == 401) response.putHeader("WWW-Authenticate", "Bearer realm=\"Muster\"");
        // A 405 must have this header. Empty, it says that the resource takes no method at present.
        if (problem.status() == 405 && !response.headers().contains(HttpHeaders.ALLOW))
            response.putHeader(HttpHeaders.ALLOW, "");
        bytes(problem.status(), mediaType, Json.showBytes(body));
    }

    /** Nothing may be cached, since an {@code ETag} does not follow the status. */
    HttpServerResponse start(int status) {
        return response.setStatusCode(status)
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .putHeader("X-Content-Type-Options", "nosniff");
    }

    RequestId requestId() {
        return new RequestId(response.headers().get(RequestId.HEADER));
    }

    boolean isOpen() {
        return !response.closed() && !response.headWritten();
    }

    void warn(Reply reply, List<String> readerWarnings) {
        if (!isOpen()) return;
        List<String> warnings = ReaderWarnings.join(readerWarnings, reply).warnings();
        int room = WARNING_BYTES;
        for (int i = 0; i < warnings.size(); i++) {
            String header = warningHeader(warnings.get(i));
            room -= "Warning: \r\n".length() + header.length();
            if (room < 0) {
                response.headers()
                        .add(
                                "Warning",
                                warningHeader(
                                        "Not shown: " + Spelling.count(warnings.size() - i, "more warning") + "."));
                return;
            }
            response.headers().add("Warning", header);
        }
    }

    private static String warningHeader(String warning) {
        String text = warning.length() > LONGEST_WARNING ? warning.substring(0, LONGEST_WARNING) + "..." : warning;
        var header = new StringBuilder("299 - \"");
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            if (b >= ' ' && b <= '~' && b != '%' && b != '"' && b != '\\') header.append((char) b);
            else header.append("%%%02X".formatted(b & 0xFF));
        }
        return header.append('"').toString();
    }
}
