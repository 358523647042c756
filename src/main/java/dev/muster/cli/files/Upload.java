package dev.muster.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.terminal.Escapes;
import dev.muster.format.Source;
import dev.muster.model.Ownership;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.UUID;

/** Sends files to {@code apply} or {@code plan} in one request, so that a fault in any of them stores nothing. */
public final class Upload {
    private Upload() {}

    /** Gives the result of each document, refused ones included. */
    public static Document apply(Api api, List<Source> sources, boolean dryRun) {
        return apply(api, sources, Ownership.NONE, dryRun);
    }

    public static Document apply(Api api, List<Source> sources, Ownership ownership, boolean dryRun) {
        Response response = api.exchange(request("/apply", sources, ownership).withFlag("dryRun", dryRun));
        boolean partlyRefused = response.status() == 409 && response.document().has("items");
        return (partlyRefused ? response : api.successful(response)).document();
    }

    /** Gives what an apply of them would do. */
    public static Document plan(Api api, List<Source> sources, Ownership ownership) {
        return api.read(request("/plan", sources, ownership));
    }

    private static Request request(String path, List<Source> sources, Ownership ownership) {
        String boundary = UUID.randomUUID().toString();
        return Request.write("POST", path)
                .with("owner", ownership.owner())
                .withFlag("prune", ownership.prune())
                .withFlag("pruneClusters", ownership.pruneClusters())
                .withFlag("allowEmpty", ownership.allowEmpty())
                .withFlag("force", ownership.force())
                .withBody("multipart/form-data; boundary=" + boundary, multipart(sources, boundary));
    }

    private static byte[] multipart(List<Source> sources, String boundary) {
        var body = new ByteArrayOutputStream();
        for (Source source : sources) {
            // The name serves only in messages and to tell folders apart, so what would end the header's value can
            // simply be replaced.
            String name = Escapes.line(source.name()).replace('"', '\'').replace('\\', '/');
            body.writeBytes(("--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"" + name
                            + "\"\r\nContent-Type: application/octet-stream\r\n\r\n")
                    .getBytes(UTF_8));
            body.writeBytes(source.content());
            body.writeBytes("\r\n".getBytes(UTF_8));
        }
        body.writeBytes(("--" + boundary + "--\r\n").getBytes(UTF_8));
        return body.toByteArray();
    }
}
