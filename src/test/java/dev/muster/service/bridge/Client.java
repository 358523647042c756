package dev.muster.service.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.eventbus.bridge.tcp.impl.protocol.FrameParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A blocking client that shares no code with the bridge. Vert.x's own parser reads what the bridge sends. */
public final class Client implements AutoCloseable {
    private final Socket socket = new Socket();
    private final ArrayDeque<JsonObject> frames = new ArrayDeque<>();
    private final FrameParser parser = new FrameParser(parsed -> {
        assertThat(parsed.cause()).isNull();
        frames.add(parsed.result());
    });
    private final String token;

    public Client(int port, String token) throws IOException {
        this.token = token;
        socket.setReceiveBufferSize(16 << 10);
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** With the token. Headers are names and values in turn. */
    public JsonObject frame(String type, String address, Object body, Object... headers) {
        var all = new JsonObject().put("authorization", "Bearer " + token);
        for (int i = 0; i < headers.length; i += 2) all.put((String) headers[i], headers[i + 1]);
        return JsonObject.of("type", type, "address", address, "replyAddress", "reply", "headers", all, "body", body);
    }

    public JsonObject ask(String operation, Object body, Object... headers) throws IOException {
        return exchange(frame("send", "muster." + operation, body, headers));
    }

    public JsonObject register(String address, Object... headers) throws IOException {
        return exchange(frame("register", address, null, headers));
    }

    public JsonObject exchange(JsonObject frame) throws IOException {
        send(frame);
        return next();
    }

    void send(JsonObject frame) throws IOException {
        write(framed(frame.encode().getBytes(StandardCharsets.UTF_8)));
    }

    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    static byte[] framed(byte[] content) {
        return ByteBuffer.allocate(4 + content.length)
                .putInt(content.length)
                .put(content)
                .array();
    }

    /** Null when the bridge has hung up. */
    public JsonObject next() throws IOException {
        byte[] chunk = new byte[16 << 10];
        try {
            while (frames.isEmpty()) {
                int count = socket.getInputStream().read(chunk);
                if (count < 0) return null;
                parser.handle(Buffer.buffer().appendBytes(chunk, 0, count));
            }
        } catch (SocketException reset) {
            return null;
        }
        return frames.remove();
    }

    List<Long> revisions(int count) throws IOException {
        var revisions = new ArrayList<Long>();
        while (revisions.size() < count) revisions.add(ok(next()).getLong("revision"));
        return revisions;
    }

    /** Shows that it is still served, and that nothing else was sent to it. */
    public void hearsOnlyAPong() throws IOException {
        assertThat(exchange(JsonObject.of("type", "ping"))).isEqualTo(JsonObject.of("type", "pong"));
    }

    public static JsonObject ok(JsonObject frame) {
        assertThat(frame.getString("type")).as(frame::encode).isEqualTo("message");
        return frame.getJsonObject("body");
    }

    public static JsonObject refused(JsonObject frame, String code) {
        assertThat(frame.getString("type")).as(frame::encode).isEqualTo("err");
        JsonObject problem = frame.getJsonObject("body");
        assertThat(problem.getString("code")).as(frame::encode).isEqualTo(code);
        assertThat(frame.getInteger("failureCode")).isEqualTo(problem.getInteger("status"));
        assertThat(frame.getString("failureType")).isEqualTo("RECIPIENT_FAILURE");
        assertThat(new JsonObject(frame.getString("message"))).isEqualTo(problem);
        return problem;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
