package dev.muster.service.rest;

import dev.muster.model.ErrorCode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;

/** The contract, and the page that shows it. All come from the jar, and the page may load nothing from elsewhere. */
final class Pages {
    private static final String POLICY =
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
    private static final String SCRIPT = "text/javascript; charset=utf-8";

    private final Vertx vertx;
    private final Map<String, Future<byte[]>> loaded = new HashMap<>();

    Pages(Vertx vertx) {
        this.vertx = vertx;
    }

    /** Blocks. */
    static byte[] bundled(String path) {
        try (InputStream content = Pages.class.getResourceAsStream("/" + path)) {
            return Objects.requireNonNull(content, path + " is missing from the jar")
                    .readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    Future<?> contract(Call call) {
        return serve(call, Contract.FILE, "application/yaml", () -> bundled(Contract.FILE));
    }

    Future<?> docs(Call call) {
        call.context().response().putHeader("Content-Security-Policy", POLICY);
        return serve(call, "index.html", "text/html; charset=utf-8", () -> bundled("api-page/index.html"));
    }

    Future<?> docsFile(Call call) {
        String file = call.context().pathParam("file");
        return switch (file) {
            case "start.js" -> serve(call, file, SCRIPT, () -> bundled("api-page/start.js"));
            case "swagger-ui-bundle.js" -> serve(call, file, SCRIPT, () -> swaggerUi(file));
            case "swagger-ui.css" -> serve(call, file, "text/css; charset=utf-8", () -> swaggerUi(file));
            default ->
                throw new Refusal(
                        ErrorCode.NOT_FOUND, "The API page has no file " + Refusal.quoted(file) + ".", "Open /docs.");
        };
    }

    private Future<?> serve(Call call, String name, String mediaType, Callable<byte[]> load) {
        return loaded.computeIfAbsent(name, absent -> vertx.executeBlocking(load, false))
                .compose(content -> call.answer().bytes(200, mediaType, content));
    }

    private static byte[] swaggerUi(String file) throws IOException {
        var webjar = new Properties();
        webjar.load(new ByteArrayInputStream(bundled("META-INF/maven/org.webjars/swagger-ui/pom.properties")));
        return bundled("META-INF/resources/webjars/swagger-ui/" + webjar.getProperty("version") + "/" + file);
    }
}
