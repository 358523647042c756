package dev.muster.agent;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/** A workload that needs only a JDK: it answers every request with its cluster and its pid. */
public final class PidServer {
    private PidServer() {}

    public static void main(String[] arguments) throws IOException {
        long pid = ProcessHandle.current().pid();
        byte[] body = (System.getenv("MUSTER_CLUSTER") + " " + pid).getBytes(StandardCharsets.UTF_8);
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])), 0);
        server.createContext("/", exchange -> {
            if (exchange.getRequestURI().getQuery() != null)
                System.out.println("asked " + exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        System.out.println("pid " + pid);
        System.out.println("token " + System.getenv("MUSTER_TOKEN"));
        server.start();
    }
}
