package dev.muster.cli;

import static dev.muster.testing.Eventually.await;

import com.google.protobuf.Message;
import dev.muster.model.HostPort;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.json.JsonObject;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** Single calls to a server's bridge and gRPC port, by hand. */
record Doors(MusterProcess server) {
    static final String WITH_BRIDGE = "bridge.address=127.0.0.1:0";

    /** Gives the frame that answers. Headers are names and values in turn. */
    String bridge(String token, String operation, Object body, String... headers) throws IOException {
        var all = JsonObject.of("authorization", "Bearer " + token);
        for (int i = 0; i < headers.length; i += 2) all.put(headers[i], headers[i + 1]);
        byte[] frame = JsonObject.of(
                        "type",
                        "send",
                        "address",
                        "muster." + operation,
                        "replyAddress",
                        "r",
                        "headers",
                        all,
                        "body",
                        body)
                .toBuffer()
                .getBytes();
        HostPort address = HostPort.parse(server.awaitLine("bridge is listening at "));
        try (var socket = new Socket(address.host(), address.port())) {
            socket.setSoTimeout(60_000);
            var out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(frame.length);
            out.write(frame);
            var in = new DataInputStream(socket.getInputStream());
            return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
        }
    }

    /** Gives the headers and trailers of the answer. */
    String grpc(String token, String method, Message message) {
        Vertx vertx = Vertx.vertx();
        try {
            HttpClient client = vertx.createHttpClient(new HttpClientOptions()
                    .setProtocolVersion(HttpVersion.HTTP_2)
                    .setHttp2ClearTextUpgrade(false));
            Buffer body = Buffer.buffer()
                    .appendByte((byte) 0)
                    .appendInt(message.getSerializedSize())
                    .appendBytes(message.toByteArray());
            return await(client.request(
                            HttpMethod.POST, server.grpc().port(), server.grpc().host(), "/" + method)
                    .compose(request -> request.putHeader("content-type", "application/grpc")
                            .putHeader("authorization", "Bearer " + token)
                            .send(body)
                            .compose(response ->
                                    response.body().map(whole -> response.headers() + " " + response.trailers()))));
        } finally {
            await(vertx.close());
        }
    }
}
