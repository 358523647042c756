package dev.muster.service.rest;

import dev.muster.bus.BodyReading;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Receives request bodies into memory, within the limits for one and for all together. */
final class Bodies {
    /** What clients send when they were told no media type, so it says nothing of the content. */
    private static final Set<String> UNLABELLED =
            Set.of("", "application/x-www-form-urlencoded", "application/octet-stream", "text/plain");

    private static final Set<String> OTHER_YAML = Set.of("application/x-yaml", "text/yaml", "text/x-yaml");
    private static final Set<String> CHARSETS = Set.of("utf-8", "utf8", "us-ascii");

    private final Vertx vertx;
    private final Limits limits;
    private final Shares<Holder> room;
    private final BodyReading reading;

    Bodies(Vertx vertx, Limits limits) {
        this.vertx = vertx;
        this.limits = limits;
        this.room = new Shares<>(limits.heldBytes());
        this.reading = new BodyReading(vertx);
    }

    /**
     * Call this before the handler first returns, or the body is lost.
     *
     * @param parse gets one file unless the body is multipart; it may run off the event loop
     * @param use while it lasts, the body counts as held
     */
    <T, R> Future<R> read(Call call, int mostBytes, Function<List<Source>, T> parse, Function<T, Future<R>> use) {
        return read(call, mostBytes, parse, parsed -> 0, use);
    }

    /** For a body that may stand for more values than its size suggests. */
    <T, R> Future<R> read(
            Call call,
            int mostBytes,
            Function<List<Source>, T> parse,
            ToLongFunction<T> values,
            Function<T, Future<R>> use) {
        HeaderValue type = mediaType(call);
        var upload = new Upload(vertx, limits, room, call, mostBytes);
        return upload.start()
                .compose(whole -> reading.read(
                        new BodyReading.Body<T>(
                                call.holder(),
                                upload.size(),
                                upload::bytes,
                                bytes -> parse.apply(files(type, bytes)),
                                values),
                        use,
                        busy -> Future.failedFuture(new Refusal(busy))))
                .andThen(done -> upload.release());
    }

    static boolean awaitsContinue(HttpServerRequest request) {
        return "100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT));
    }

    private static List<Source> files(HeaderValue type, byte[] body) {
        return type.value().equals(Multipart.MEDIA_TYPE)
                ? Multipart.split(body, type.parameters().get("boundary"))
                : List.of(new Source("", body));
    }

    private static HeaderValue mediaType(Call call) {
        // Many clients put one Content-Type on all their requests, even on those that have no body.
        if (call.signature().mediaTypes().isEmpty()) return HeaderValue.parse("");
        String encoding = call.request().getHeader(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity"))
            throw unsupported("Content-Encoding", encoding, "Send it uncompressed.");
        var type =
                HeaderValue.parse(Objects.requireNonNullElse(call.request().getHeader(HttpHeaders.CONTENT_TYPE), ""));
        List<String> taken = call.signature().mediaTypes();
        if (!UNLABELLED.contains(type.value())
                && !taken.contains(OTHER_YAML.contains(type.value()) ? "application/yaml" : type.value())) {
            throw unsupported("Content-Type", type.value(), "Send " + String.join(" or ", taken) + ".");
        }
        String charset = type.parameters().getOrDefault("charset", "utf-8");
        if (!CHARSETS.contains(charset.toLowerCase(Locale.ROOT))
                && !type.value().equals(Multipart.MEDIA_TYPE)) throw unsupported("charset", charset, "Send UTF-8.");
        return type;
    }

    private static Refusal unsupported(String what, String value, String remedy) {
        return new Refusal(
                ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                "This route takes no body with the " + what + " " + Refusal.quoted(value) + ".",
                remedy);
    }
}
