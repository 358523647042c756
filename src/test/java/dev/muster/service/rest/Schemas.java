package dev.muster.service.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.Validator;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The contract as a judge. Its schemas leave objects open for the sake of clients; here they are closed. */
final class Schemas {
    private static final JsonObject DOCUMENT = Contract.document();
    private static final Map<String, Validator> VALIDATORS = new HashMap<>();

    private Schemas() {}

    static JsonObject all() {
        return DOCUMENT.getJsonObject("components").getJsonObject("schemas");
    }

    static JsonObject resolved(JsonObject node) {
        if (!node.containsKey("$ref")) return node;
        JsonObject target = DOCUMENT;
        for (String step : node.getString("$ref").substring("#/".length()).split("/", -1))
            target = target.getJsonObject(step);
        return target;
    }

    /** Empty if the value is valid. */
    static synchronized List<String> errors(JsonObject schema, Object value) {
        OutputUnit verdict = VALIDATORS
                .computeIfAbsent(
                        schema.encode(),
                        key -> Validator.create(
                                JsonSchema.of(closed(schema, List.of())),
                                new JsonSchemaOptions()
                                        .setDraft(Draft.DRAFT4)
                                        .setBaseUri("app://")
                                        .setOutputFormat(OutputFormat.Basic)))
                .validate(value);
        return verdict.getValid()
                ? List.of()
                : verdict.getErrors().stream()
                        .map(error -> error.getInstanceLocation() + " " + error.getError())
                        .toList();
    }

    /** Holds a reply to what the contract says of its route, status and media type. Without a route, it must be a problem. */
    static void check(String method, String target, Api.Answer answer) {
        JsonObject response = response(method, target.replaceFirst("\\?.*", ""), answer.status());
        String what = method + " " + target + " gave " + answer;
        assertThat(response).as(what).isNotNull();
        JsonObject content = resolved(response).getJsonObject("content");
        if (content == null) {
            assertThat(answer.body()).as(what).isEmpty();
            return;
        }
        String mediaType = HeaderValue.parse(
                        answer.headers().firstValue("Content-Type").orElse(""))
                .value();
        if (mediaType.equals("application/problem+json") || (answer.status() >= 400 && target.startsWith("/v0/")))
            assertThat(answer.json().path("status").asInt()).isEqualTo(answer.status());
        assertThat(content.fieldNames()).as(what).contains(mediaType);
        if (!mediaType.endsWith("json")) return;
        assertThat(errors(content.getJsonObject(mediaType).getJsonObject("schema"), Json.decodeValue(answer.body())))
                .as(what)
                .isEmpty();
    }

    private static JsonObject response(String method, String path, int status) {
        JsonObject paths = DOCUMENT.getJsonObject("paths");
        String error = path.startsWith("/v0/") ? "OrkaError" : "Problem";
        JsonObject problem = status >= 400 ? JsonObject.of("$ref", "#/components/responses/" + error) : null;
        return paths.fieldNames().stream()
                .filter(template -> path.matches(template.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .map(template -> paths.getJsonObject(template).getJsonObject(method.toLowerCase(Locale.ROOT)))
                .map(operation -> operation.getJsonObject("responses").getJsonObject(Integer.toString(status)))
                .orElse(problem);
    }

    /** A schema that holds itself is unrolled three times, and nothing deeper is valid. */
    private static JsonObject closed(JsonObject node, List<String> around) {
        String reference = node.getString("$ref", "");
        if (!reference.isEmpty() && Collections.frequency(around, reference) == 3)
            return JsonObject.of("not", new JsonObject());
        List<String> inside =
                Stream.concat(around.stream(), Stream.of(reference)).toList();
        JsonObject schema = resolved(node).copy();
        for (String child : List.of("items", "additionalProperties")) {
            if (schema.containsKey(child)) schema.put(child, closed(schema.getJsonObject(child), inside));
        }
        JsonObject properties = schema.getJsonObject("properties");
        if (properties == null) return schema;
        for (String name : List.copyOf(properties.fieldNames()))
            properties.put(name, closed(properties.getJsonObject(name), inside));
        return schema.put("additionalProperties", false);
    }

    static List<String> strings(JsonObject schema, String keyword) {
        return schema.getJsonArray(keyword, new JsonArray()).stream()
                .map(String::valueOf)
                .toList();
    }
}
