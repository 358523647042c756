package dev.muster.malformed;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.format.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Nearly right bodies for the writing operations of the contract. A new operation or field gets them with no change here. */
record Bodies(Damage damage) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonNode CONTRACT = load("/openapi.yaml");
    static final JsonNode SEEDS = load("/malformed/seeds.yaml");

    /** With these, a body could make the server dial a host or run a program. The status is only ignored. */
    private static final Set<String> LEFT_ALONE = Set.of(
            "provider",
            "provision",
            "address",
            "url",
            "authUrl",
            "endpoint",
            "exec",
            "openstack",
            "vsphere",
            "aws",
            "proxy",
            "status");

    /** The schema is missing if it takes no body. */
    record Operation(String id, String method, String path, JsonNode schema) {
        boolean takesDocuments() {
            return id.equals("apply") || id.equals("plan");
        }
    }

    static List<Operation> writingOperations() {
        var operations = new ArrayList<Operation>();
        for (Map.Entry<String, JsonNode> path : CONTRACT.get("paths").properties()) {
            for (String method : List.of("post", "put", "patch", "delete")) {
                JsonNode operation = path.getValue().get(method);
                if (operation == null) continue;
                JsonNode body = (method.equals("patch") ? path.getValue().path("put") : operation).path("requestBody");
                operations.add(new Operation(
                        operation.get("operationId").asText(),
                        method.toUpperCase(Locale.ROOT),
                        path.getKey(),
                        resolved(body).at("/content/application~1json/schema")));
            }
        }
        return operations;
    }

    String of(Operation operation) {
        if (operation.takesDocuments()) {
            // A sound document comes first, which must not be stored if the rest is refused.
            String seed = damage.pick(names(SEEDS));
            return "{apiVersion: muster/v1, kind: Secret, metadata: {name: first}, spec: {data: {a: '%d'}}}\n---\n"
                            .formatted(damage.random().nextInt())
                    + spoilt(SEEDS.get(seed).deepCopy(), CONTRACT.at("/components/schemas/" + seed));
        }
        String name = operation.id().equals("createOrkaWorkload")
                ? "Orka"
                : operation.schema().path("$ref").asText().replaceFirst(".*/", "");
        return spoilt(SEEDS.has(name) ? SEEDS.get(name).deepCopy() : made(operation.schema(), 0), operation.schema());
    }

    private String spoilt(JsonNode body, JsonNode schema) {
        for (int edits = damage.random().nextInt(3); edits > 0; edits--) change(body, resolved(schema));
        String json;
        try {
            json = JSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(body);
        } catch (JsonProcessingException impossible) {
            throw new AssertionError(impossible);
        }
        String text = damage.oneIn(3) && !json.contains("\\uD800") ? Yaml.fromJson(json) : json;
        return damage.oneIn(4) ? damage.spoil(text) : text;
    }

    /** Goes down at random, and there sets, adds or removes one value. */
    private void change(JsonNode node, JsonNode schema) {
        if (node instanceof ArrayNode list && !list.isEmpty()) {
            int index = damage.random().nextInt(list.size());
            if (damage.oneIn(6)) list.add(list.get(index).deepCopy());
            else if (list.get(index).isContainerNode() && !damage.oneIn(8))
                change(list.get(index), resolved(schema.path("items")));
            else list.set(index, made(schema.path("items"), 1));
        } else if (node instanceof ObjectNode fields) {
            List<String> keys = names(damage.oneIn(2) && schema.has("properties") ? schema.get("properties") : fields);
            String key = fields.has("spec") && !damage.oneIn(4)
                    ? "spec"
                    : keys.isEmpty() || damage.oneIn(20) ? damage.text() : damage.pick(keys);
            JsonNode inner = resolved(schema.path("properties").path(key));
            if (fields.path(key).isContainerNode() && !damage.oneIn(10)) change(fields.get(key), inner);
            else if (damage.oneIn(10)) fields.remove(key);
            else if (!LEFT_ALONE.contains(key)) fields.set(key, made(inner, 1));
        }
    }

    /** Mostly of the right shape, so that it gets past the reader to the rules. */
    private JsonNode made(JsonNode reference, int depth) {
        JsonNode schema = resolved(reference);
        boolean wrong = depth > 5 || damage.oneIn(15);
        if (schema.has("enum") && !wrong)
            return schema.get("enum")
                    .get(damage.random().nextInt(schema.get("enum").size()));
        String type = wrong || !schema.path("type").isTextual()
                ? damage.pick(List.of(
                        "string", "string", "integer", "integer", "number", "boolean", "null", "array", "object"))
                : schema.get("type").asText();
        return switch (type) {
            case "string" -> NODES.textNode(damage.oneIn(3) ? damage.pick(List.of("one", "1s", "1")) : damage.text());
            case "integer" -> NODES.numberNode(damage.whole());
            case "number" -> NODES.numberNode(damage.fraction());
            case "boolean" -> NODES.booleanNode(damage.oneIn(2));
            case "array" -> {
                ArrayNode list = NODES.arrayNode();
                for (int i = damage.random().nextInt(3); i > 0; i--) list.add(made(schema.path("items"), depth + 1));
                yield list;
            }
            case "object" -> mapping(schema, depth);
            default -> NODES.nullNode();
        };
    }

    private JsonNode mapping(JsonNode schema, int depth) {
        ObjectNode fields = NODES.objectNode();
        for (String key : names(schema.path("properties"))) {
            boolean required = schema.path("required").toString().contains('"' + key + '"');
            if (!LEFT_ALONE.contains(key) && (required || damage.oneIn(4)))
                fields.set(key, made(schema.get("properties").get(key), depth + 1));
        }
        if (schema.path("additionalProperties").isObject())
            fields.set(damage.text(), made(schema.get("additionalProperties"), depth + 1));
        return fields;
    }

    private static List<String> names(JsonNode mapping) {
        return mapping.properties().stream().map(Map.Entry::getKey).toList();
    }

    private static JsonNode resolved(JsonNode node) {
        if (node.has("allOf")) return resolved(node.get("allOf").get(0));
        return node.has("$ref") ? resolved(CONTRACT.at(node.get("$ref").asText().substring(1))) : node;
    }

    private static JsonNode load(String resource) {
        try (InputStream in = Bodies.class.getResourceAsStream(resource)) {
            return JSON.valueToTree(new Load(LoadSettings.builder()
                            .setMaxAliasesForCollections(10_000)
                            .build())
                    .loadFromInputStream(in));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
