package dev.muster.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.muster.model.Kind;
import dev.muster.testing.Api;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands between a client and the server. It holds each reply to the contract, and notes which calls succeeded. */
final class Witness implements AutoCloseable {
    private static final List<String> PASSED_ON =
            List.of("Authorization", "Content-Type", "If-Match", "Idempotency-Key");

    private final Api server;
    private final HttpServer door = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Set<String> succeeded = ConcurrentHashMap.newKeySet();
    private final List<String> breaches = new CopyOnWriteArrayList<>();

    Witness(String serverUrl) throws IOException {
        server = new Api(serverUrl, "none-unless-the-client-sends-one");
        door.createContext("/", this::relay);
        door.start();
    }

    String url() {
        return "http://127.0.0.1:" + door.getAddress().getPort();
    }

    /** Each way that the contract has to list, make, read, change or delete that kind must have succeeded. */
    void sawAllOf(Kind kind) {
        JsonObject paths = Contract.document().getJsonObject("paths");
        var wanted = new ArrayList<String>();
        for (String path : paths.fieldNames()) {
            if (!path.matches("/api/v1(/namespaces/\\{namespace})?/" + kind.plural() + "(/\\{\\w+})?")) continue;
            for (String method : paths.getJsonObject(path).fieldNames()) {
                if (!method.equals("parameters")) wanted.add(method.toUpperCase(Locale.ROOT) + " " + path);
            }
        }
        assertThat(wanted).as("the routes of %s", kind).isNotEmpty();
        assertThat(wanted)
                .filteredOn(route ->
                        succeeded.stream().noneMatch(call -> call.matches(route.replaceAll("\\{\\w+}", "[^/]+"))))
                .as("routes of %s that the client did not use", kind)
                .isEmpty();
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            String target = exchange.getRequestURI().toString();
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            var headers = new ArrayList<String>();
            for (String name : PASSED_ON) {
                String value = exchange.getRequestHeaders().getFirst(name);
                if (value != null) headers.addAll(List.of(name, value));
            }
            Api.Answer answer =
                    server.send(method, target, body.isEmpty() ? null : body, headers.toArray(String[]::new));
            try {
                Schemas.check(method, target, answer);
            } catch (AssertionError breach) {
                breaches.add(breach.getMessage());
            }
            if (answer.status() < 300)
                succeeded.add(method + " " + exchange.getRequestURI().getPath());

            for (String name : List.of("Content-Type", "ETag"))
                answer.headers()
                        .firstValue(name)
                        .ifPresent(value -> exchange.getResponseHeaders().set(name, value));
            byte[] reply = answer.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(answer.status(), reply.length == 0 ? -1 : reply.length);
            exchange.getResponseBody().write(reply);
        }
    }

    @Override
    public void close() {
        door.stop(0);
        assertThat(breaches).as("replies that break the contract").isEmpty();
    }
}
