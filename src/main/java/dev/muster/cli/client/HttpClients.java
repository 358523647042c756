package dev.muster.cli.client;

import dev.muster.rpc.pki.Trust;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/** Sets up the JDK's HTTP client for a program that lives under a second. */
public final class HttpClients {
    private HttpClients() {}

    static HttpClient of(Server server) {
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(Duration.ofSeconds(10));
        if (server.url().startsWith("http://")) builder.sslContext(new NoTls()).sslParameters(new SSLParameters());
        else if (server.trust() != null) builder.sslContext(trusting(server.trust()));
        return builder.build();
    }

    private static SSLContext trusting(Trust trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust.ofServers()}, null);
            return context;
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("Every JDK has TLS.", impossible);
        }
    }

    /**
     * Call this only right before the JVM exits. It would wait 300 ms for each client's selector thread, and Java 17 has
     * no way to close a client.
     */
    public static void stopAll() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("HttpClient-")
                        && thread.getName().endsWith("-SelectorManager"))
                .forEach(Thread::interrupt);
    }

    /** Can make no connection. Loading ciphers and certificates for plain HTTP would take a third of a command's time. */
    private static final class NoTls extends SSLContext {
        NoTls() {
            super(null, null, "none");
        }
    }
}
