package dev.muster.rpc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import dev.muster.format.Documents;
import dev.muster.format.Source;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Profile;
import dev.muster.model.Require;
import dev.muster.model.Settings;
import dev.muster.proto.centaurus.ClusterProfile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code SendClusterProfile}, in either of its forms.
 *
 * @param json the profile of the older form, whose message has only the names
 */
public record ProfileRequest(
        ClusterProfile message, @Nullable String json) {
    private static final int SPEC_FIELD = ClusterProfile.CLUSTERSPEC_FIELD_NUMBER;
    private static final int LONGEST_JSON = 256 * 1024;
    private static final ObjectMapper TREES = new ObjectMapper();

    public static ProfileRequest parse(byte[] bytes) throws InvalidProtocolBufferException {
        String json = jsonIn(bytes);
        if (json == null) return new ProfileRequest(ClusterProfile.parseFrom(bytes), null);
        ByteString rest = UnknownFieldSet.parseFrom(bytes).toBuilder()
                .clearField(SPEC_FIELD)
                .build()
                .toByteString();
        return new ProfileRequest(ClusterProfile.parseFrom(rest), json);
    }

    /** Throws {@link InvalidField}. In the older form, the message's own fields win over those in the JSON. */
    public Profile profile(Settings.Providers providers) {
        if (json == null) return ProfileMessages.read(message, providers);
        JsonNode document = tree(json);
        JsonNode profile = field(document, "clusterprofile").isObject() ? field(document, "clusterprofile") : document;
        ClusterProfile completed = message.toBuilder()
                .setClusterNameSpace(orText(message.getClusterNameSpace(), profile, "clusternamespace"))
                .setClusterName(orText(message.getClusterName(), profile, "clustername"))
                .setClusterStatus(orText(message.getClusterStatus(), profile, "clusterstatus"))
                .build();
        return ProfileMessages.read(completed, specOf(field(profile, "clusterspec")), providers);
    }

    /** A {@code ClusterSpecInfo} never starts with a brace, which would open a group with field number 15. */
    private static @Nullable String jsonIn(byte[] bytes) throws InvalidProtocolBufferException {
        CodedInputStream input = CodedInputStream.newInstance(bytes);
        try {
            for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) == SPEC_FIELD
                        && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                    ByteString spec = input.readBytes();
                    return !spec.isEmpty() && spec.byteAt(0) == '{' ? spec.toStringUtf8() : null;
                }
                input.skipField(tag);
            }
            return null;
        } catch (IOException garbled) {
            throw new InvalidProtocolBufferException(garbled);
        }
    }

    private static JsonNode tree(String json) {
        Require.that(
                json.length() <= LONGEST_JSON,
                "Field 3",
                "must be at most %d characters of JSON, but has %d".formatted(LONGEST_JSON, json.length()));
        try {
            return TREES.readTree(json);
        } catch (JsonProcessingException garbled) {
            throw new InvalidField("Field 3", "starts with { but is not JSON: " + garbled.getOriginalMessage());
        }
    }

    /** The reader of profile files knows the spec's keys and units. It wants a name, which plays no part here. */
    private static ClusterSpec specOf(JsonNode spec) {
        ObjectNode file = TREES.createObjectNode().put("clustername", "profile");
        file.set("clusterspec", spec.isMissingNode() ? TREES.createObjectNode() : spec);
        var source = new Source("", file.toString().getBytes(StandardCharsets.UTF_8));
        return Documents.readOne(source, Kind.CLUSTER, Key.DEFAULT_NAMESPACE, null)
                .fold(manifest -> ((Cluster) manifest.resource()).spec(), problem -> {
                    throw new InvalidField(
                            "Field 3",
                            "is not a valid profile: "
                                    + problem.errors().stream()
                                            .map(error -> error.path() + " " + error.message())
                                            .collect(Collectors.joining("; ")));
                });
    }

    private static String orText(String given, JsonNode profile, String key) {
        return given.isEmpty() ? field(profile, key).asText("") : given;
    }

    private static JsonNode field(JsonNode object, String key) {
        for (var property : object.properties()) {
            if (property.getKey().equalsIgnoreCase(key)) return property.getValue();
        }
        return TREES.missingNode();
    }
}
