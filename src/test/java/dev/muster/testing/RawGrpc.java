package dev.muster.testing;

import static dev.muster.testing.Eventually.await;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/** One connection to a test's own gRPC port, for the calls that a gRPC client would not make. */
public final class RawGrpc {
    public static final String HEALTH = "/grpc.health.v1.Health/Check";
    public static final String PROFILES = "/muster.v1.CollectorProfiles/Send";

    private final HttpClient http;
    private final int port;
    private final String token;

    /** The token may be null. */
    public RawGrpc(Vertx vertx, int port, String token) {
        this.http = vertx.createHttpClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
        this.port = port;
        this.token = token;
    }

    /** Gives the number of the status, a space, and its message. */
    public Future<String> call(String path, Buffer frames) {
        return open(path).compose(request -> finish(request, frames));
    }

    /** Sends only the head. */
    public Future<HttpClientRequest> open(String path) {
        return http.request(HttpMethod.POST, port, "127.0.0.1", path).compose(request -> {
            request.setChunked(true)
                    .putHeader("content-type", "application/grpc")
                    .exceptionHandler(expected -> {});
            if (token != null)
                request.putHeader("authorization", "Bearer " + token).putHeader("grpc-encoding", "gzip");
            return request.writeHead().map(request);
        });
    }

    public static Future<String> finish(HttpClientRequest request, Buffer frames) {
        Future<String> status = request.response()
                .compose(response -> response.end()
                        .map(ended -> field(response, "grpc-status") + " "
                                + URLDecoder.decode(field(response, "grpc-message"), StandardCharsets.UTF_8)));
        request.end(frames);
        return status;
    }

    public void hangUp() {
        await(http.close());
    }

    public static Buffer prefix(int length) {
        return Buffer.buffer().appendByte((byte) 0).appendInt(length);
    }

    public static Buffer frame(byte[] message) {
        return prefix(message.length).appendBytes(message);
    }

    public static Buffer packed(byte[] message) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(message);
        }
        return frame(bytes.toByteArray()).setByte(0, (byte) 1);
    }

    /** A message whose first field repeats, with nothing in it. */
    public static Buffer emptyItems(int count) {
        byte[] message = new byte[2 * count];
        for (int i = 0; i < count; i++) message[2 * i] = 10;
        return frame(message);
    }

    private static String field(HttpClientResponse response, String name) {
        return Objects.requireNonNullElse(
                response.getTrailer(name), Objects.requireNonNullElse(response.getHeader(name), ""));
    }
}
