package dev.muster.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands in for every cloud and cluster, and refuses each caller in words that repeat all that it sent. */
final class TalkativePeer implements AutoCloseable {
    private final String mark;
    private final HttpServer server;
    private final Set<String> echoed = ConcurrentHashMap.newKeySet();

    TalkativePeer(String mark) throws IOException {
        this.mark = mark;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::refuse);
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    /** The paths at which it has repeated the mark. */
    Set<String> echoed() {
        return Set.copyOf(echoed);
    }

    private void refuse(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String words = "you sent " + exchange.getRequestHeaders().get("X-Amz-Security-Token")
                + exchange.getRequestHeaders().get("Authorization") + body.replaceAll("<[^>]*>|&", " ");
        boolean welcome = body.contains("RetrieveServiceContent");
        String answer = JsonObject.of("message", words).encode();
        if (path.startsWith("/aws"))
            answer = "<Response><Errors><Error><Code>AuthFailure</Code><Message>" + words
                    + "</Message></Error></Errors></Response>";
        if (path.equals("/sdk"))
            answer = "<Envelope><Body>"
                    + (welcome
                            ? "<RetrieveServiceContentResponse><returnval><sessionManager type='SessionManager'>s</sessionManager><about><apiType>VirtualCenter</apiType></about></returnval></RetrieveServiceContentResponse>"
                            : "<Fault><faultstring>" + words
                                    + "</faultstring><detail><InvalidLoginFault/></detail></Fault>")
                    + "</Body></Envelope>";
        if (words.contains(mark)) echoed.add(path.replaceFirst("/$", ""));
        exchange.sendResponseHeaders(welcome ? 200 : path.equals("/sdk") ? 500 : 403, 0);
        try (var out = exchange.getResponseBody()) {
            out.write(answer.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
