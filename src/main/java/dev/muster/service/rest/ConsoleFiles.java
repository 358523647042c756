package dev.muster.service.rest;

import dev.muster.model.ErrorCode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of the web console. They hold no data, so they need no token: the page signs in to the API like any client. */
final class ConsoleFiles {
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy", POLICY,
            "Cache-Control", "no-cache",
            "X-Content-Type-Options", "nosniff",
            "X-Frame-Options", "DENY",
            "Referrer-Policy", "no-referrer",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Permissions-Policy", "camera=(), geolocation=(), microphone=()");

    private static final Map<String, String> MEDIA_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "json", Answer.JSON,
            "svg", "image/svg+xml",
            "png", "image/png");

    /** No step can be {@code ..}, so nothing outside the console's folder has such a path. */
    private static final Pattern PATH = Pattern.compile("(?:[\\w-]+/)?[\\w-]+\\.(\\w+)");

    private record Content(Buffer bytes, String mediaType, String tag) {}

    private final Vertx vertx;
    private final Map<String, Content> fromJar = new ConcurrentHashMap<>();

    ConsoleFiles(Vertx vertx) {
        this.vertx = vertx;
    }

    Map<String, Call.Handler> byId() {
        return Map.of(
                "getConsole", call -> serve(call, "index.html"),
                "getConsoleFile", call -> serve(call, call.context().pathParam("file")),
                "getConsoleFolderFile",
                        call -> serve(
                                call,
                                call.context().pathParam("folder") + "/"
                                        + call.context().pathParam("file")));
    }

    private Future<?> serve(Call call, String path) {
        Content kept = fromJar.get(path);
        return (kept != null ? Future.succeededFuture(kept) : vertx.executeBlocking(() -> load(path), false))
                .map(content -> {
                    if (call.answer().isOpen()) send(call, content);
                    return content;
                });
    }

    private static void send(Call call, Content content) {
        HttpServerResponse response = call.context().response();
        response.headers().addAll(HEADERS).add(HttpHeaders.ETAG, content.tag());
        // A proxy that compresses makes the tag a weak one.
        boolean unchanged = call.request().headers().getAll(HttpHeaders.IF_NONE_MATCH).stream()
                .flatMap(tags -> Stream.of(tags.split(",")))
                .anyMatch(tag -> tag.strip().replaceFirst("^W/", "").equals(content.tag()));
        if (unchanged) response.setStatusCode(304).end();
        else
            response.putHeader(HttpHeaders.CONTENT_TYPE, content.mediaType())
                    .end(content.bytes().slice());
    }

    /** Blocks. A file in a folder of classes is read each time, so that an edit shows on the next reload. */
    private Content load(String path) throws IOException, NoSuchAlgorithmException {
        Matcher named = PATH.matcher(path);
        String mediaType = named.matches() ? MEDIA_TYPES.get(named.group(1)) : null;
        URL source = mediaType == null ? null : ConsoleFiles.class.getResource("/console/" + path);
        if (mediaType == null || source == null)
            throw new Refusal(
                    ErrorCode.NOT_FOUND, "The console has no file " + Refusal.quoted(path) + ".", "Open / instead.");
        try (InputStream in = source.openStream()) {
            byte[] bytes = in.readAllBytes();
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(bytes);
            var content = new Content(
                    Buffer.buffer(bytes), mediaType, '"' + HexFormat.of().formatHex(digest, 0, 16) + '"');
            if (!source.getProtocol().equals("file")) fromJar.put(path, content);
            return content;
        }
    }
}
