package dev.muster.service.rest;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.openapi.contract.OpenAPIContract;
import io.vertx.openapi.mediatype.ContentAnalyser;
import io.vertx.openapi.mediatype.ContentAnalyserFactory;
import io.vertx.openapi.mediatype.MediaTypeRegistration;
import io.vertx.openapi.mediatype.MediaTypeRegistry;
import io.vertx.openapi.validation.ValidationContext;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Loads {@code openapi.yaml} for the router. */
final class Contract {
    static final String FILE = "openapi.yaml";

    private Contract() {}

    static Future<OpenAPIContract> load(Vertx vertx) {
        return vertx.executeBlocking(() -> forRouting(document()), false).compose(document -> check(vertx, document));
    }

    /** Blocks. */
    static JsonObject document() {
        String text = new String(Pages.bundled(FILE), StandardCharsets.UTF_8);
        var document = new JsonObject();
        ((Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(text))
                .forEach((key, value) -> document.put(key.toString(), value));
        return document;
    }

    /** Fails unless the document is valid OpenAPI. */
    static Future<OpenAPIContract> check(Vertx vertx, JsonObject document) {
        return OpenAPIContract.builder(vertx)
                .setContract(document)
                .mediaTypeRegistry(MediaTypeRegistry.createEmpty().register(new Opaque()))
                .build();
    }

    /** The router reads neither replies nor the fields of bodies, and checking and resolving them would slow every start. */
    private static JsonObject forRouting(JsonObject document) {
        JsonObject components = document.getJsonObject("components");
        components.remove("responses");
        for (JsonObject schema : children(components.getJsonObject("schemas"))) schema.remove("properties");
        for (JsonObject path : children(document.getJsonObject("paths"))) {
            for (JsonObject operation : children(path))
                operation.put("responses", JsonObject.of("default", JsonObject.of("description", "Any.")));
        }
        return document;
    }

    private static List<JsonObject> children(JsonObject parent) {
        return parent.fieldNames().stream()
                .map(parent::getValue)
                .filter(JsonObject.class::isInstance)
                .map(JsonObject.class::cast)
                .toList();
    }

    /** Lets the contract name any media type, since the router looks into no body. */
    private static final class Opaque implements MediaTypeRegistration {
        @Override
        public ContentAnalyser createContentAnalyser(String mediaType, Buffer content, ValidationContext context) {
            return ContentAnalyserFactory.noop().create(mediaType, content, context);
        }

        @Override
        public boolean canHandle(String mediaType) {
            return true;
        }

        @Override
        public List<String> supportedTypes() {
            return List.of("*/*");
        }
    }
}
