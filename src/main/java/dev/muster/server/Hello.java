package dev.muster.server;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/** The demo's real process: a web server on loopback that needs only the JDK. Its one argument is the port. */
public final class Hello {
    private Hello() {}

    public static void main(String[] arguments) throws IOException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        HttpServer server = HttpServer.create(address, 0);
        server.createContext("/healthz", exchange -> answer(exchange, "ok"));
        server.createContext("/", exchange -> {
            System.out.println("Greeted " + exchange.getRemoteAddress().getHostString());
            answer(exchange, "Hello from process " + ProcessHandle.current().pid() + ", which Muster keeps running.");
        });
        server.start();
        System.out.println("Serving at http://127.0.0.1:" + address.getPort());
    }

    private static void answer(HttpExchange exchange, String line) throws IOException {
        try (exchange) {
            byte[] body = (line + "\n").getBytes(StandardCharsets.UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(200, head ? -1 : body.length);
            if (!head) exchange.getResponseBody().write(body);
        }
    }
}
