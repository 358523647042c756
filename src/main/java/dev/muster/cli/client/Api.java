package dev.muster.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.ErrorCode;
import dev.muster.model.Spelling;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Calls one server, through no proxy and following no redirect. Threads may share it. */
public final class Api {
    private static final int ATTEMPTS = 4;
    private static final long LONGEST_PAUSE_SECONDS = 30;
    private static final int PAGE = 1000;

    private final Server server;
    private final Consumer<String> notes;
    private final HttpClient http;

    /** The notes say why a call takes longer than expected. */
    public Api(Server server, Consumer<String> notes) {
        this.server = server;
        this.notes = notes;
        this.http = HttpClients.of(server);
    }

    /** Throws a {@link Failure} unless the answer is a success. */
    public Response send(Request request) {
        return successful(exchange(request));
    }

    public Document read(Request request) {
        return send(request).document();
    }

    /** Empty when it does not exist; then {@code absent} is given the server's words for that. */
    public Optional<Document> find(Target target, Consumer<Failure> absent) {
        Response response = exchange(Request.get(target.path()));
        if (response.status() != ErrorCode.NOT_FOUND.status())
            return Optional.of(successful(response).document());
        absent.accept(response.failure());
        return Optional.empty();
    }

    /** One attempt, for callers that repeat it in their own time. */
    public Document readOnce(Request request) {
        try {
            return successful(Response.of(attempt(prepare(request).build(), request.patience())))
                    .document();
        } catch (IOException broken) {
            throw noAnswer(broken);
        }
    }

    /** Follows the cursors of a list, and hands over each page on the calling thread, while the next is read. */
    public void pages(Request list, Consumer<Document> each) {
        Parallel.chain(page(list, null), this::read, page -> following(list, page), each);
    }

    /** The same, with the caller's own way to read a page, and one step at a time. */
    public static void pages(Request list, Function<Request, Document> reader, Consumer<Document> each) {
        for (Optional<Request> next = Optional.of(page(list, null)); next.isPresent(); ) {
            Document page = reader.apply(next.get());
            each.accept(page);
            next = following(list, page);
        }
    }

    private static Optional<Request> following(Request list, Document page) {
        return page.has("next") ? Optional.of(page(list, page.text("next"))) : Optional.empty();
    }

    private static Request page(Request list, @Nullable String cursor) {
        return list.with("limit", PAGE).with("cursor", cursor);
    }

    /** The revision of the latest event. */
    public long revision() {
        return read(Request.get("/events").with("limit", 1)).number("revision");
    }

    /**
     * Gives the answer, whatever its status. A busy server and a write whose connection broke are tried again; a write
     * keeps its idempotency key, so it takes effect once.
     */
    public Response exchange(Request request) {
        HttpRequest.Builder builder = prepare(request);
        if (request.writes())
            builder.header("Idempotency-Key", UUID.randomUUID().toString());
        HttpRequest prepared = builder.build();
        boolean mayBeStored = false;
        for (int attempt = 1; ; attempt++) {
            try {
                HttpResponse<String> answer = attempt(prepared, request.patience());
                Response response = Response.of(answer);
                if (attempt == ATTEMPTS || (response.status() != 429 && response.status() != 503)) return response;
                Duration pause = retryAfter(answer);
                notes.accept(response.failure().detail() + " Trying again in " + Spelling.of(pause) + ".");
                Pause.of(pause);
            } catch (IOException broken) {
                boolean sent = !neverConnected(broken);
                mayBeStored |= sent && request.writes();
                if (!mayBeStored) throw noAnswer(broken);
                if (!sent || attempt == ATTEMPTS || broken instanceof HttpTimeoutException)
                    throw Failure.noAnswer(
                            "The server at " + server
                                    + " gave no answer to a change, which may or may not have been stored.",
                            "When the server is back, look with `muster get`, or run the command again.");
                Pause.of(Duration.ofMillis(200L * attempt));
            }
        }
    }

    /** The limit covers the body too, which a request's own timeout does not. */
    private HttpResponse<String> attempt(HttpRequest request, Duration patience) throws IOException {
        CompletableFuture<HttpResponse<String>> answer = http.sendAsync(request, BodyHandlers.ofString(UTF_8));
        try {
            return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof IOException broken ? broken : new IOException(failed.getCause());
        } catch (TimeoutException silent) {
            throw new HttpTimeoutException("no answer in " + Spelling.of(patience));
        } catch (InterruptedException stop) {
            throw Pause.interrupted();
        } finally {
            answer.cancel(true);
        }
    }

    private static Duration retryAfter(HttpResponse<?> answer) {
        long seconds = answer.headers()
                .firstValue("Retry-After")
                .filter(text -> text.matches("[0-9]{1,9}"))
                .map(Long::parseLong)
                .orElse(1L);
        return Duration.ofSeconds(Math.min(seconds, LONGEST_PAUSE_SECONDS));
    }

    HttpClient http() {
        return http;
    }

    HttpRequest.Builder prepare(Request request) {
        var builder = HttpRequest.newBuilder(URI.create(server.url() + "/api/v1" + request.path()))
                .method(request.method(), request.body())
                .header("Authorization", "Bearer " + server.token());
        return request.contentType().isEmpty() ? builder : builder.header("Content-Type", request.contentType());
    }

    /** Throws what an answer says, unless it is a success. */
    public Response successful(Response response) {
        if (response.succeeded()) return response;
        throw failure(response);
    }

    /** What an answer that is no success says. */
    public Failure failure(Response response) {
        if (response.status() != ErrorCode.UNAUTHENTICATED.status()) return response.failure();
        return Failure.answered(
                response.status(),
                "The server at " + server + " does not accept the token from " + server.origin() + ".",
                Document.parse(response.body())
                                .filter(problem -> problem.has("detail"))
                                .map(problem -> problem.text("detail") + " ")
                                .orElse("")
                        + "A server keeps its first token in admin.token, and `muster token create` makes others.");
    }

    private static boolean neverConnected(Throwable broken) {
        return broken instanceof ConnectException
                || broken instanceof HttpConnectTimeoutException
                || broken instanceof SSLException;
    }

    Failure noAnswer(Throwable broken) {
        String checkAddress = "Check that it runs, and that --server or MUSTER_SERVER names its HTTP address.";
        for (Throwable cause = broken; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException)
                return Failure.noAnswer("The host of " + server + " is not known.", checkAddress);
            if (cause instanceof CertificateException distrusted)
                return new Failure(
                        "The server at %s is not trusted, so nothing was sent: %s."
                                .formatted(server, distrusted.getMessage()),
                        "Give --ca or MUSTER_CA its authority: the ca.crt in its data directory, the digest that it prints at its start, or the authority of its tls.certificate.");
        }
        if (broken instanceof ConnectException)
            return Failure.noAnswer(
                    "Muster is not running at " + server + ".",
                    "Start it with `muster serve`, or name another server with --server and --token.");
        String cause = Objects.requireNonNullElse(broken.getMessage(), "the connection broke");
        if (broken instanceof SSLException) checkAddress += " If it has no TLS, write http://.";
        else if (server.url().startsWith("http://") && !(broken instanceof HttpTimeoutException))
            checkAddress += " If it has TLS, write https://.";
        return Failure.noAnswer("The server at " + server + " cannot be reached: " + cause + ".", checkAddress);
    }
}
