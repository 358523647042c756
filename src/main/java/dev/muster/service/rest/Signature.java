package dev.muster.service.rest;

import io.vertx.core.json.JsonObject;
import io.vertx.openapi.contract.Operation;
import io.vertx.openapi.contract.Parameter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the contract says that an operation takes, in the form that each request is checked against.
 *
 * @param secured whether it needs a token; the metadata service checks its own keys
 * @param headers in lower case
 * @param mediaTypes empty if it takes no body
 */
record Signature(String id, boolean secured, Map<String, Rule> query, Set<String> headers, List<String> mediaTypes) {
    /** The part of a parameter's schema that is enforced here. */
    record Rule(
            long minimum,
            long maximum,
            List<String> choices,
            @Nullable String fallback) {
        static Rule of(JsonObject schema) {
            long widest = "int64".equals(schema.getString("format")) ? Long.MAX_VALUE : Integer.MAX_VALUE;
            return new Rule(
                    schema.getLong("minimum", 0L),
                    schema.getLong("maximum", widest),
                    schema.containsKey("enum")
                            ? schema.getJsonArray("enum").stream()
                                    .map(String::valueOf)
                                    .toList()
                            : List.of(),
                    schema.getString("default"));
        }
    }

    static Signature of(Operation operation) {
        var query = new TreeMap<String, Rule>();
        var headers = new HashSet<String>();
        for (Parameter parameter : operation.getParameters()) {
            switch (parameter.getIn()) {
                case QUERY ->
                    query.put(
                            parameter.getName(),
                            Rule.of(parameter.getOpenAPIModel().getJsonObject("schema")));
                case HEADER -> headers.add(parameter.getName().toLowerCase(Locale.ROOT));
                default -> {}
            }
        }
        List<String> mediaTypes = operation.getRequestBody() == null
                ? List.of()
                : operation.getRequestBody().getContent().keySet().stream()
                        .sorted()
                        .toList();
        return new Signature(
                operation.getOperationId(),
                operation.getSecurityRequirements().stream()
                        .anyMatch(needed -> !MetadataRoutes.SCHEMES.containsAll(needed.getNames())),
                query,
                headers,
                mediaTypes);
    }
}
