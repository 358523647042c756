package dev.muster.server;

import static dev.muster.testing.Eventually.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.RawGrpc;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real server with 512 MB of heap, which would exit if that ran out, gets the costliest requests at all its ports at once. */
@Tag("backends")
class SmallHeapIT {
    private static final int MIB = 1 << 20;
    private static final String CLUSTER =
            "{\"apiVersion\":\"muster/v1\",\"kind\":\"Cluster\",\"spec\":{\"provider\":\"fake\"},\"metadata\":{\"name\":\"c%d\",\"labels\":{%s}}}\n";

    private final Vertx vertx = Vertx.vertx();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Socket> sockets = new ArrayList<>();
    private MusterProcess server;

    @BeforeEach
    void start(@TempDir Path data) {
        server = MusterProcess.serve(
                Map.of("JDK_JAVA_OPTIONS", "-Xmx512m -XX:+ExitOnOutOfMemoryError"), data, "bridge.address=127.0.0.1:0");
    }

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) socket.close();
        await(vertx.close());
        server.close();
    }

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    void eachGetsAClearAnswerWhileAQuietCallerIsServed() throws Exception {
        String noisy = token("noisy");
        var quiet = new Api(server.url(), token("quiet"));
        int port = URI.create(server.url()).getPort();
        List<CompletableFuture<HttpResponse<String>>> applies = new ArrayList<>();
        for (byte[] body : List.of(labelled(64 * MIB), filled(64 * MIB, "{\"a\":[", i -> "{\"a\":{}},".repeat(100))))
            for (int i = 0; i < 2; i++) applies.add(apply(noisy, body));
        byte[] dense = filled(MIB, "{\"a\":[", i -> "{},");
        for (int i = 0; i < 40; i++) applies.add(apply(noisy, dense));
        byte[] aliases = ("a: &a [" + "{},".repeat(1000) + "]\nb: [" + "*a,".repeat(3000) + "]").getBytes(UTF_8);
        for (int i = 0; i < 100; i++) applies.add(apply(noisy, aliases));

        var grpc = new RawGrpc(vertx, server.grpc().port(), noisy);
        var calls = new ArrayList<Future<String>>();
        for (Buffer message :
                List.of(RawGrpc.emptyItems(8 * MIB), RawGrpc.emptyItems(499_000), RawGrpc.packed(new byte[256 * MIB])))
            for (int i = 0; i < 8; i++) calls.add(grpc.call(RawGrpc.PROFILES, message));

        byte[] head = ("GET /healthz HTTP/1.1\r\n" + "a:b\r\n".repeat(3000)).getBytes(UTF_8);
        for (int i = 0; i < 2000; i++) sendAndHold(port, head);
        byte[] unread = "GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n"
                .repeat(10)
                .getBytes(UTF_8);
        for (int i = 0; i < 100; i++) sendAndHold(port, unread);
        byte[] halfFrame = ByteBuffer.allocate(MIB).putInt(MIB).array();
        for (int i = 0; i < 400; i++) sendAndHold(bridgePort(), halfFrame);

        CompletableFuture<?> all = CompletableFuture.allOf(applies.toArray(CompletableFuture[]::new));
        Throwable unserved = catchThrowable(() -> IntStream.range(0, 20)
                .forEach(i -> quiet.put("namespaces/n" + i, "{}").ok()));
        all.handle((done, broken) -> done).get();

        assertThat(server.output()).doesNotContain("java.lang.OutOfMemoryError", "OutOfDirectMemory", "ERROR");
        assertThat(unserved).isNull();
        assertThat(applies)
                .map(CompletableFuture::join)
                .allSatisfy(reply -> {
                    assertThat(reply.statusCode()).as(reply.body()).isIn(400, 429);
                    assertThat(reply.body()).contains("\"remedy\"");
                    assertThat(reply.headers().firstValue("Retry-After").isPresent())
                            .isEqualTo(reply.statusCode() == 429);
                })
                .extracting(HttpResponse::statusCode)
                .contains(400, 429);
        for (Future<String> call : calls) assertThat(await(call)).startsWith("8 ");
        grpc.hangUp();
        assertThat(apply(noisy, labelled(64 * MIB)).get().body())
                .as("all that was held is given back")
                .contains("values in all");
    }

    @Test
    void aTokenThatTakesAllItCanLeavesStreamsAndRequestsForTheNext() {
        String noisy = token("noisy");
        String quiet = token("quiet");
        String stream = "GET /api/v1/events/stream HTTP/1.1\r\n";
        String upload = "POST /api/v1/apply HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: ";

        for (int i = 0; i < 256; i++) assertThat(statusOf(stream, noisy)).isEqualTo(200);
        assertThat(statusOf(stream, noisy)).isEqualTo(429);
        assertThat(statusOf(stream, quiet)).isEqualTo(200);

        String largest = upload + 64 * MIB + "\r\n";
        for (int i = 0; i < 2; i++) assertThat(statusOf(largest, noisy)).isEqualTo(100);
        assertThat(statusOf(largest, noisy)).isEqualTo(429);
        assertThat(statusOf(largest, quiet)).isEqualTo(100);

        assertThat(IntStream.range(0, 5000).anyMatch(i -> statusOf(upload + "10\r\n", noisy) == 429))
                .isTrue();
        new Api(server.url(), quiet).put("namespaces/served", "{}").ok();
    }

    @Test
    void aBurstOfNewConnectionsWithATokenIsAnsweredInFull() throws IOException {
        int port = URI.create(server.url()).getPort();
        byte[] put =
                ("PUT /api/v1/namespaces/n HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\nAuthorization: Bearer "
                                + server.token() + "\r\n\r\n{}")
                        .getBytes(UTF_8);
        long files =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();

        for (int i = 0; i < Math.min(12_000, files * 3 / 5); i++) sendAndHold(port, put);

        for (Socket socket : sockets)
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .matches("HTTP/1.1 (200|201|429)");
    }

    /** Leaves the request open. */
    private int statusOf(String start, String token) {
        try {
            String head = start + "Host: localhost\r\nAuthorization: Bearer " + token + "\r\n\r\n";
            Socket socket = sendAndHold(URI.create(server.url()).getPort(), head.getBytes(UTF_8));
            return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String token(String name) {
        return server.api()
                .post(
                        "tokens",
                        "{\"metadata\":{\"name\":\"%s\"},\"spec\":{\"role\":\"admin\",\"namespaces\":[\"*\"]}}"
                                .formatted(name))
                .ok()
                .get("secret")
                .asText();
    }

    private int bridgePort() {
        return Integer.parseInt(
                server.awaitLine("bridge is listening at 127.0.0.1:").strip());
    }

    private CompletableFuture<HttpResponse<String>> apply(String token, byte[] body) {
        return http.sendAsync(
                HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/apply"))
                        .header("Authorization", "Bearer " + token)
                        .POST(HttpRequest.BodyPublishers.fromPublisher(
                                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)),
                                body.length))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private Socket sendAndHold(int port, byte[] bytes) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        try {
            socket.getOutputStream().write(bytes);
        } catch (SocketException dropped) {
            socket.close();
        }
        return socket;
    }

    private static byte[] labelled(int size) {
        return filled(
                size,
                "",
                i -> CLUSTER.formatted(
                        i,
                        IntStream.range(0, 999)
                                .mapToObj(n -> "\"k" + i + "-" + n + "\":\"" + n + "\"")
                                .collect(Collectors.joining(","))));
    }

    /** As many whole pieces as fit, and then line ends. */
    private static byte[] filled(int size, String start, IntFunction<String> pieces) {
        byte[] body = new byte[size];
        Arrays.fill(body, (byte) '\n');
        ByteBuffer space = ByteBuffer.wrap(body);
        byte[] piece = start.getBytes(UTF_8);
        for (int i = 0;
                piece.length <= space.remaining();
                piece = pieces.apply(i++).getBytes(UTF_8)) space.put(piece);
        return body;
    }
}
