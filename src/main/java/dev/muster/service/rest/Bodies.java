package dev.muster.service.rest;

import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Receives request bodies into memory, within the limits for one and for all together. */
final class Bodies {
    /** What clients send when they were told no media type, so it says nothing of the content. */
    private static final Set<String> UNLABELLED =
            Set.of("", "application/x-www-form-urlencoded", "application/octet-stream", "text/plain");

    private static final Set<String> OTHER_YAML = Set.of("application/x-yaml", "text/yaml", "text/x-yaml");
    private static final Set<String> CHARSETS = Set.of("utf-8", "utf8", "us-ascii");

    private final Vertx vertx;
    private final Limits limits;
    private long heldBytes;

    Bodies(Vertx vertx, Limits limits) {
        this.vertx = vertx;
        this.limits = limits;
    }

    /**
     * Call this before the handler first returns, or the body is lost.
     *
     * @param parse gets one file unless the body is multipart; for a large body it runs off the event loop
     * @param use while it lasts, the body counts as held
     */
    <T, R> Future<R> read(Call call, int mostBytes, Function<List<Source>, T> parse, Function<T, Future<R>> use) {
        HeaderValue type = mediaType(call);
        var upload = new Upload(call.request(), mostBytes);
        return upload.start()
                .compose(body -> body.length <= Limits.SMALL_BYTES
                        ? Future.succeededFuture(parse.apply(files(type, body)))
                        : vertx.executeBlocking(() -> parse.apply(files(type, body)), false))
                .compose(use)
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

    /** One body on its way in. */
    private final class Upload {
        private final HttpServerRequest request;
        private final int mostBytes;
        private final Promise<byte[]> whole = Promise.promise();
        private Buffer received = Buffer.buffer();
        private long held;
        private long timer = -1;

        Upload(HttpServerRequest request, int mostBytes) {
            this.request = request;
            this.mostBytes = mostBytes;
        }

        Future<byte[]> start() {
            String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
            if (declared != null && Query.checkedNumber("Content-Length", declared, 0, Long.MAX_VALUE) > mostBytes)
                throw tooLarge();
            request.handler(this::take)
                    .endHandler(end -> whole.tryComplete(received.getBytes()))
                    .exceptionHandler(cause -> whole.tryFail(incomplete("The body broke off: " + cause.getMessage())));
            if (awaitsContinue(request)) {
                request.headers().remove(HttpHeaders.EXPECT);
                request.response().writeContinue();
            }
            watch(0);
            return whole.future().andThen(done -> {
                vertx.cancelTimer(timer);
                received = Buffer.buffer(0);
            });
        }

        private void take(Buffer chunk) {
            if (whole.future().isComplete()) return;
            long size = (long) received.length() + chunk.length();
            long more = size > Limits.SMALL_BYTES ? size - held : 0;
            if (size > mostBytes) {
                whole.fail(tooLarge());
            } else if (heldBytes + more > limits.heldBytes()) {
                whole.fail(new Refusal(
                        ErrorCode.OVERLOADED,
                        "The server is busy with other large requests. Nothing was done.",
                        "Try again shortly."));
            } else {
                held += more;
                heldBytes += more;
                received.appendBuffer(chunk);
            }
        }

        private void watch(int lengthBefore) {
            timer = vertx.setTimer(limits.stall().toMillis(), id -> {
                if (received.length() > lengthBefore) watch(received.length());
                else
                    whole.tryFail(incomplete("Nothing more of the body came for " + Spelling.of(limits.stall()) + "."));
            });
        }

        void release() {
            heldBytes -= held;
        }

        private Refusal incomplete(String detail) {
            return new Refusal(ErrorCode.INVALID, detail, "Send the request again.");
        }

        private Refusal tooLarge() {
            return new Refusal(
                    ErrorCode.TOO_LARGE,
                    "The body is larger than the " + mostBytes / Limits.MIB + " MiB that this route takes.",
                    "Send less at once. /api/v1/apply takes many resources, up to " + Limits.APPLY_BYTES / Limits.MIB
                            + " MiB.");
        }
    }
}
