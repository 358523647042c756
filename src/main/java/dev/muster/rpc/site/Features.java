package dev.muster.rpc.site;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.muster.model.Feature;
import dev.muster.proto.AgentProto.ToAgent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The paths by which sites and agents say what they support. They come from the message's descriptor, so a field that is added to
 * {@code agent.proto} is covered without a change here.
 */
public final class Features {
    private static final Set<String> GIVEN =
            Set.of("instance.namespace", "instance.name", "instance.uid", "workload", "index", "resources");

    /** What this version knows. */
    public static final List<String> ALL = pathsIn("", ToAgent.Assignment.getDescriptor())
            .filter(path -> !GIVEN.contains(path))
            .toList();

    /** An agent that takes the network map lists this among its paths. */
    public static final String NETWORK_MAP = "network_map";

    /** What an agent of this version declares. */
    public static final Set<String> OF_AGENT =
            Stream.concat(ALL.stream(), Stream.of(NETWORK_MAP)).collect(Collectors.toUnmodifiableSet());

    /** What an agent supports that declares nothing. */
    public static final Set<String> BASIC = Set.of(
            "run.process.command",
            "run.container.image",
            "run.container.command",
            "run.container.args",
            "run.env.name",
            "run.env.value",
            "run.ports.name",
            "run.ports.port",
            "run.readiness.http.port",
            "run.readiness.http.path",
            "run.readiness.tcp_port",
            "run.readiness.command.command",
            "run.readiness.interval_millis",
            "run.readiness.timeout_millis");

    private Features() {}

    /** Those of which the plainest use is supported. What else an assignment needs is checked when it is sent. */
    public static List<Feature> among(Collection<String> supported) {
        return Feature.ALL.stream()
                .filter(feature -> supported.containsAll(pathsOf(feature)))
                .toList();
    }

    /** All that this version knows, less what stands for the features that are not among these. */
    public static List<String> limitedTo(List<Feature> features) {
        if (features.equals(Feature.ALL)) return ALL;
        var paths = new ArrayList<>(ALL);
        for (Feature feature : Feature.ALL) {
            if (!features.contains(feature)) paths.removeAll(pathsOf(feature));
        }
        return List.copyOf(paths);
    }

    private static List<String> pathsOf(Feature feature) {
        return switch (feature) {
            case SECRETS -> List.of("secrets", "run.env.secret.name", "run.env.secret.key");
            case FILES -> List.of("run.files.path", "run.files.content");
            case VOLUMES -> List.of("volume", "run.volumes.name", "run.volumes.path");
            case JOBS -> List.of("run.restart=ON_FAILURE", "run.restart=NEVER", "retries");
            case EXPOSE -> List.of("run.ports.expose=NONE", "run.ports.expose=PUBLIC");
            case GRACE -> List.of("run.grace_millis");
        };
    }

    /** What the assignment sets that is not among those supported. A field that this version does not know is {@code PATH#NUMBER}. */
    public static SortedSet<String> lacking(ToAgent.Assignment assignment, Set<String> supported) {
        var used = new TreeSet<String>();
        collect("", assignment, used);
        used.removeIf(path -> GIVEN.contains(path) || supported.contains(path));
        return used;
    }

    private static void collect(String path, Message message, Set<String> used) {
        message.getUnknownFields().asMap().keySet().forEach(number -> used.add(path + "#" + number));
        Map<FieldDescriptor, Object> fields = message.getAllFields();
        if (fields.isEmpty() && !path.isEmpty()) used.add(path);
        fields.forEach((field, value) -> {
            String below = below(path, field);
            for (Object item : value instanceof List<?> items ? items : List.of(value)) {
                if (item instanceof Message inner && !field.isMapField()) collect(below, inner, used);
                else if (item instanceof EnumValueDescriptor constant) used.add(below + "=" + constant.getName());
                else used.add(below);
            }
        });
    }

    private static Stream<String> pathsIn(String path, Descriptor type) {
        return type.getFields().stream().flatMap(field -> {
            String below = below(path, field);
            if (field.getJavaType() == FieldDescriptor.JavaType.ENUM)
                return field.getEnumType().getValues().stream().map(constant -> below + "=" + constant.getName());
            return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && !field.isMapField()
                    ? Stream.concat(Stream.of(below), pathsIn(below, field.getMessageType()))
                    : Stream.of(below);
        });
    }

    private static String below(String path, FieldDescriptor field) {
        return path.isEmpty() ? field.getName() : path + "." + field.getName();
    }
}
