package dev.muster.provider.kubernetes.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.HostPort;
import dev.muster.model.Spelling;
import dev.muster.provider.Echo;
import dev.muster.rpc.dial.Barred;
import dev.muster.rpc.dial.Dialer;
import io.netty.handler.ssl.NotSslRecordException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP calls to one API server, each within a time limit. A call fails with {@link Declined} when the server says no,
 * with {@link Unusable} when it is not the server that was registered, and otherwise when no answer came.
 */
public final class ApiServer {
    private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_BYTES = 64 << 20;
    /** A longer answer is parsed off the event loop. */
    private static final int SHORT_ANSWER = 64 << 10;
    /** Opened as needed, and enough that hung reads of logs leave room for polls. */
    private static final int MOST_CONNECTIONS = 96;

    private final Vertx vertx;
    private final Dialer dialer;
    private final ServerAddress address;
    private final Duration timeout;
    private @Nullable Session session;
    private int logins;
    private boolean closed;

    private record Session(Login login, HttpClient client) {}

    private record Body(String type, Buffer bytes) {
        static Body of(JsonObject object) {
            return new Body("application/json", object.toBuffer());
        }
    }

    /**
     * A watch that the server has accepted.
     *
     * @param ended succeeds when the server ends it, and fails when it breaks
     */
    record Watch(Future<Void> ended, Runnable cancel) {}

    public ApiServer(Vertx vertx, Dialer dialer, ServerAddress address, Duration timeout) {
        this.vertx = vertx;
        this.dialer = dialer;
        this.address = address;
        this.timeout = timeout;
    }

    public static String encode(String queryValue) {
        return URLEncoder.encode(queryValue, UTF_8);
    }

    public Future<JsonNode> get(String path) {
        return json(HttpMethod.GET, path, null);
    }

    /** The few objects that have these labels. */
    public Future<List<JsonNode>> list(String collection, String selector) {
        return get(collection + "?labelSelector=" + encode(selector))
                .map(list -> list.required("items").valueStream().toList());
    }

    /** Empty when it does not exist. */
    public Future<Optional<JsonNode>> find(String path) {
        return get(path).map(Optional::of).recover(Declined.meaning(Optional.empty(), Declined.NOT_FOUND));
    }

    public Future<JsonNode> create(String collection, JsonObject object) {
        return json(HttpMethod.POST, collection, Body.of(object));
    }

    public Future<JsonNode> replace(String path, JsonObject object) {
        return json(HttpMethod.PUT, path, Body.of(object));
    }

    public Future<JsonNode> merge(String path, JsonObject patch) {
        return json(HttpMethod.PATCH, path, new Body("application/merge-patch+json", patch.toBuffer()));
    }

    /** A JSON patch. One whose test does not hold is declined as invalid. */
    public Future<JsonNode> patch(String path, JsonArray steps) {
        return json(HttpMethod.PATCH, path, new Body("application/json-patch+json", steps.toBuffer()));
    }

    public Future<JsonNode> delete(String path, JsonObject options) {
        return json(HttpMethod.DELETE, path, Body.of(options));
    }

    public Future<String> text(String path) {
        return call(HttpMethod.GET, path, null, timeout, ApiServer::content).map(bytes -> bytes.toString(UTF_8));
    }

    /** Grows whenever other credentials are taken into use. */
    public int logins() {
        return logins;
    }

    public void close() {
        closed = true;
        if (session != null) session.client().close();
        session = null;
    }

    ServerAddress address() {
        return address;
    }

    Future<JsonNode> get(String path, Duration limit) {
        return call(HttpMethod.GET, path, null, limit, ApiServer::content).compose(this::document);
    }

    /** Hands over each event. What that throws breaks the watch. */
    Future<Watch> watch(String path, Consumer<JsonNode> events) {
        return call(HttpMethod.GET, path, null, timeout, response -> {
            Promise<Void> ended = Promise.promise();
            RecordParser lines = RecordParser.newDelimited("\n", line -> {
                if (!ended.future().isComplete()) events.accept(parse(line).orElseThrow(this::foreign));
            });
            lines.maxRecordSize(MOST_BYTES);
            response.exceptionHandler(ended::tryFail)
                    .endHandler(ended::tryComplete)
                    .handler(chunk -> {
                        try {
                            lines.handle(chunk);
                        } catch (RuntimeException unreadable) {
                            ended.tryFail(unreadable);
                        }
                    });
            ended.future().onFailure(cause -> response.request().connection().close());
            return Future.succeededFuture(new Watch(ended.future(), () -> ended.tryFail("cancelled")));
        });
    }

    /** Other certificates need other connections. Calls on the old ones may finish. */
    void use(Login login) {
        if (closed || (session != null && session.login().equals(login))) return;
        logins++;
        if (session != null && session.login().tls().equals(login.tls())) {
            session = new Session(login, session.client());
            return;
        }
        HttpClientOptions options = login.tls().options().setSsl(address.tls()).setDecompressionSupported(true);
        options.setConnectTimeout((int) Math.min(timeout.toMillis(), Integer.MAX_VALUE))
                .setSslHandshakeTimeout(timeout.toMillis())
                .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS);
        if (session != null) session.client().shutdown(timeout.toMillis(), TimeUnit.MILLISECONDS);
        HttpClient client = vertx.httpClientBuilder()
                .with(options)
                .with(new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS))
                // The call that was using it fails too, and tells whom it concerns.
                .withConnectHandler(connection ->
                        connection.exceptionHandler(cause -> LOG.debug("The connection to {} broke", address, cause)))
                .build();
        session = new Session(login, dialer.guard(client));
    }

    /** Empty unless it is a JSON object. */
    static Optional<JsonNode> parse(Buffer bytes) {
        try {
            return Optional.of(JSON.readTree(bytes.getBytes())).filter(JsonNode::isObject);
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }

    private Future<JsonNode> json(HttpMethod method, String path, @Nullable Body body) {
        return call(method, path, body, timeout, ApiServer::content).compose(this::document);
    }

    private Future<JsonNode> document(Buffer bytes) {
        Future<Optional<JsonNode>> parsed = bytes.length() <= SHORT_ANSWER
                ? Future.succeededFuture(parse(bytes))
                : vertx.executeBlocking(() -> parse(bytes), false);
        return parsed.map(found -> found.filter(object -> object.has("kind")).orElseThrow(this::foreign));
    }

    private <T> Future<T> call(
            HttpMethod method,
            String path,
            @Nullable Body body,
            Duration limit,
            Function<HttpClientResponse, Future<T>> reading) {
        if (session == null) return Future.failedFuture(new NotYet("Muster is not signed in."));
        return session.client()
                .request(options(session.login(), method, path))
                .compose(request -> Deadline.within(
                                vertx,
                                limit,
                                exchange(request, body, reading),
                                () -> Future.failedFuture("no answer within " + Spelling.of(limit)))
                        .onFailure(cause -> {
                            if (!(cause instanceof Declined))
                                request.connection().close();
                        }))
                .recover(cause -> Future.failedFuture(explained(cause)));
    }

    private RequestOptions options(Login login, HttpMethod method, String path) {
        HostPort place = address.place();
        var options = new RequestOptions()
                .setServer(SocketAddress.inetSocketAddress(place.port(), place.bracketedHost()))
                .setHost(Objects.requireNonNullElse(login.tls().serverName(), place.bracketedHost()))
                .setPort(place.port())
                .setMethod(method)
                .setURI(address.prefix() + path)
                .setConnectTimeout(timeout.toMillis())
                .putHeader("Host", place.toString())
                .putHeader("User-Agent", "muster")
                .putHeader("Accept", "application/json, */*");

        if (login.token() != null)
            options.putHeader("Authorization", "Bearer " + login.token().text());
        return options;
    }

    private static <T> Future<T> exchange(
            HttpClientRequest request, @Nullable Body body, Function<HttpClientResponse, Future<T>> reading) {
        return (body == null
                        ? request.send()
                        : request.putHeader("Content-Type", body.type()).send(body.bytes()))
                .compose(response -> {
                    if (response.statusCode() / 100 == 2) return reading.apply(response);
                    return content(response)
                            .compose(bytes -> Future.failedFuture(new Declined(
                                    response.statusCode(),
                                    withoutToken(
                                            request,
                                            parse(bytes)
                                                    .map(status -> status.path("message")
                                                            .asText(null))
                                                    .orElse(response.statusMessage())))));
                });
    }

    private static String withoutToken(HttpClientRequest request, String words) {
        String sent = request.headers().get("Authorization");
        return sent == null ? words : Echo.without(new Confidential(sent.substring("Bearer ".length())), words);
    }

    private static Future<Buffer> content(HttpClientResponse response) {
        Promise<Buffer> whole = Promise.promise();
        Buffer bytes = Buffer.buffer();
        response.exceptionHandler(whole::tryFail)
                .endHandler(end -> whole.tryComplete(bytes))
                .handler(chunk -> {
                    if (bytes.length() + chunk.length() <= MOST_BYTES) bytes.appendBuffer(chunk);
                    else
                        whole.tryFail(
                                new Unusable("The API server's answer is longer than " + new Bytes(MOST_BYTES) + "."));
                });
        return whole.future();
    }

    private Throwable explained(Throwable failure) {
        if (failure instanceof Declined || failure instanceof Unusable) return failure;
        if (failure instanceof Barred barred) return new Unusable(barred.reason());
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return new Unusable(("The certificate of %s is not trusted: %s. "
                                + "Check certificateAuthority and tlsServerName in its ProviderConfig.")
                        .formatted(address, innermost(cause)));
            }
            if (cause instanceof NotSslRecordException) return foreign();
        }
        return new IOException(
                "The API server at %s cannot be reached: %s.".formatted(address, innermost(failure)), failure);
    }

    private static String innermost(Throwable failure) {
        if (failure.getCause() != null) return innermost(failure.getCause());
        return Objects.requireNonNullElse(failure.getMessage(), "the connection broke")
                .replaceFirst("\\.$", "");
    }

    private Unusable foreign() {
        return new Unusable("What answers at " + address + " is no Kubernetes API server. Check spec.address.");
    }
}
