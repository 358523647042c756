package dev.muster.service.rest;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.AuditBus;
import dev.muster.bus.StoreBus;
import dev.muster.format.Orka;
import dev.muster.format.Verbs;
import dev.muster.format.Written;
import dev.muster.model.Applied;
import dev.muster.model.Bearer;
import dev.muster.model.Briefing;
import dev.muster.model.Bytes;
import dev.muster.model.Capacity;
import dev.muster.model.ClusterReport;
import dev.muster.model.Confidential;
import dev.muster.model.Cpu;
import dev.muster.model.Default;
import dev.muster.model.Derived;
import dev.muster.model.Explanation;
import dev.muster.model.HostPort;
import dev.muster.model.Impact;
import dev.muster.model.KeyRotation;
import dev.muster.model.Kind;
import dev.muster.model.LossRanking;
import dev.muster.model.MemberList;
import dev.muster.model.Page;
import dev.muster.model.Plan;
import dev.muster.model.Portion;
import dev.muster.model.Problem;
import dev.muster.model.PublishedValues;
import dev.muster.model.PushedMetrics;
import dev.muster.model.Remnants;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import dev.muster.model.TlsFacts;
import dev.muster.model.Token;
import dev.muster.model.Usage;
import dev.muster.model.WhatIf;
import dev.muster.model.Withheld;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.openapi.contract.OpenAPIContract;
import io.vertx.openapi.contract.Operation;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@code openapi.yaml} to the standard and to the model's records. */
class ContractTest {
    private static final Map<String, Class<?>> ROOTS = Map.ofEntries(
            Map.entry("Applied", Applied.class),
            Map.entry("Plan", Plan.class),
            Map.entry("WhatIf", WhatIf.class),
            Map.entry("Impact", Impact.class),
            Map.entry("LossRanking", LossRanking.class),
            Map.entry("CloudLeftovers", Remnants.class),
            Map.entry("CloudLeftoverChoice", Remnants.Choice.class),
            Map.entry("EndpointList", EndpointView.Listed.class),
            Map.entry("TargetGroup", EndpointView.TargetGroup.class),
            Map.entry("Explanation", Explanation.class),
            Map.entry("Summary", Summary.class),
            Map.entry("IssuedToken", Token.Issued.class),
            Map.entry("Bearer", Bearer.class),
            Map.entry("MemberList", MemberList.class),
            Map.entry("TlsFacts", TlsFacts.class),
            Map.entry("AuditList", AuditBus.Page.class),
            Map.entry("KeyRotation", KeyRotation.class),
            Map.entry("Usage", Usage.class),
            Map.entry("EventList", StoreBus.EventPage.class),
            Map.entry("Problem", Problem.class),
            Map.entry("Briefing", Briefing.class),
            Map.entry("PublishedValues", PublishedValues.class),
            Map.entry("PushedMetrics", PushedMetrics.class),
            Map.entry("Scale", Verbs.Scale.class),
            Map.entry("CordonRequest", Verbs.Cordon.class),
            Map.entry("DrainRequest", Verbs.Drain.class),
            Map.entry("MoveRequest", Verbs.Move.class),
            Map.entry("UndoRequest", Verbs.Undo.class),
            Map.entry("OrkaWorkload", Orka.WorkloadReply.class),
            Map.entry("OrkaInstanceRequest", Orka.InstanceRequest.class),
            Map.entry("OrkaInstance", Orka.InstanceReply.class),
            Map.entry("OrkaError", Orka.ErrorReply.class),
            Map.entry("ClusterReport", ClusterReport.class),
            Map.entry("InstanceReport", Sighting.class));
    private static final Map<Class<?>, String> NOT_STRINGS =
            Map.of(Integer.class, "integer", Long.class, "integer", Double.class, "number", Boolean.class, "boolean");
    private static final Set<Class<?>> WRITTEN_AS_TEXT =
            Set.of(Confidential.class, Cpu.class, Bytes.class, HostPort.class);

    private final Set<JsonObject> visited = new HashSet<>();
    private final Set<List<?>> compared = new HashSet<>();

    @Test
    void theWholeDocumentIsValidOpenApiAndOnlyProbesAndDocumentsNeedNoToken() {
        Vertx vertx = Vertx.vertx();
        try {
            OpenAPIContract contract = await(Contract.check(vertx, Contract.document()));
            assertThat(contract.operations().stream()
                            .filter(operation ->
                                    operation.getSecurityRequirements().isEmpty())
                            .map(Operation::getOpenAPIPath))
                    .containsExactlyInAnyOrder(
                            "/healthz",
                            "/readyz",
                            "/openapi.yaml",
                            "/docs",
                            "/docs/{file}",
                            "/",
                            "/console/{file}",
                            "/console/{folder}/{file}");
            assertThat(contract.operations())
                    .filteredOn(
                            operation -> !operation.getSecurityRequirements().isEmpty()
                                    && !Signature.of(operation).secured())
                    .extracting(Operation::getOperationId)
                    .containsExactlyInAnyOrder("getBriefing", "publishValues", "pushPartMetrics", "pushOwnMetrics");
        } finally {
            await(vertx.close());
        }
    }

    @Test
    void everyRecordComponentIsASchemaPropertyOfItsTypeAndNoSchemaIsLeftOver() {
        JsonObject schemas = Schemas.all();
        ROOTS.forEach((name, type) -> compare(name, type, schemas.getJsonObject(name), null));
        for (Kind kind : Kind.values()) {
            String list = Spelling.of(kind) + "List";
            compare(list, Page.class, schemas.getJsonObject(list), kind.type());
        }
        assertThat(schemas.fieldNames())
                .filteredOn(name -> !visited.contains(schemas.getJsonObject(name)))
                .isEmpty();
    }

    /** The item stands for the type variable of a page. */
    private void compare(String path, Type type, JsonObject reference, Class<?> item) {
        JsonObject schema = Schemas.resolved(reference);
        visited.add(schema);
        if (type instanceof ParameterizedType generic) {
            boolean map = generic.getRawType() == Map.class;
            assertThat(schema.getString("type")).as(path).isEqualTo(map ? "object" : "array");
            compare(
                    path + "[]",
                    generic.getActualTypeArguments()[map ? 1 : 0],
                    schema.getJsonObject(map ? "additionalProperties" : "items"),
                    item);
            return;
        }
        Class<?> plain = type instanceof Class<?> known
                ? MethodType.methodType(known).wrap().returnType()
                : item;
        if (plain.isEnum()) {
            compareEnum(path, plain, schema);
        } else if (plain == Resources.class) {
            compareRecord(path, Capacity.class, schema, item);
        } else if (plain == Portion.class) {
            assertThat(schema.getJsonArray("anyOf"))
                    .as(path)
                    .extracting(form -> ((JsonObject) form).getString("type"))
                    .containsExactly("integer", "string");
        } else if (plain.isRecord() && !WRITTEN_AS_TEXT.contains(plain)) {
            compareRecord(path, plain, schema, item);
        } else {
            assertThat(schema.getString("type")).as(path).isEqualTo(NOT_STRINGS.getOrDefault(plain, "string"));
            assertThat("int64".equals(schema.getString("format")))
                    .as(path + " is int64")
                    .isEqualTo(plain == Long.class);
        }
    }

    private static String nameOf(RecordComponent component) {
        Written written = component.getAnnotation(Written.class);
        return written == null ? component.getName() : written.value();
    }

    private static void compareEnum(String path, Class<?> type, JsonObject schema) {
        List<String> spellings = Stream.of(type.getEnumConstants())
                .map(constant -> Spelling.of((Enum<?>) constant))
                .toList();
        // A report takes only the states that a cluster can see. VerdictsTest checks which.
        if (path.equals("InstanceReport.phase") || path.equals("ClusterReport.health"))
            assertThat(Schemas.strings(schema, "enum")).isSubsetOf(spellings);
        else assertThat(Schemas.strings(schema, "enum")).as(path).containsExactlyInAnyOrderElementsOf(spellings);
    }

    private void compareRecord(String path, Class<?> type, JsonObject schema, Class<?> item) {
        // A group holds groups.
        if (!compared.add(Arrays.asList(type, schema, item))) return;
        JsonObject properties = schema.getJsonObject("properties");
        List<RecordComponent> shown = Stream.of(type.getRecordComponents())
                .filter(component -> !component.isAnnotationPresent(Withheld.class))
                .toList();
        var fields = new HashMap<String, Type>();
        if (Resource.class.isAssignableFrom(type))
            fields.putAll(Map.of("apiVersion", String.class, "kind", String.class));
        for (RecordComponent component : shown) fields.put(nameOf(component), component.getGenericType());
        Stream.of(type.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Derived.class))
                .forEach(method -> fields.put(method.getName(), method.getGenericReturnType()));
        assertThat(schema.getString("description")).as(path + " description").isNotBlank();
        assertThat(properties.fieldNames()).as(path).containsExactlyInAnyOrderElementsOf(fields.keySet());
        fields.forEach((name, field) -> compare(path + "." + name, field, properties.getJsonObject(name), item));
        for (RecordComponent component : shown) {
            String stated = properties.getJsonObject(nameOf(component)).getString("default");
            Default actual = component.getAnnotation(Default.class);
            if (stated != null)
                assertThat(stated)
                        .as(path + "." + component.getName())
                        .isEqualTo(actual == null ? "false" : actual.value());
        }
    }
}
