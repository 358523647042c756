package dev.muster.rpc.site;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.muster.proto.AgentProto.ToAgent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The paths in {@code SiteDescription.supports}. They come from the message's descriptor, so a field that is added to
 * {@code agent.proto} is covered without a change here.
 */
public final class Features {
    private static final Set<String> GIVEN =
            Set.of("instance.namespace", "instance.name", "instance.uid", "workload", "index", "resources");

    /** What this version knows. */
    public static final List<String> ALL = pathsIn("", ToAgent.Assignment.getDescriptor())
            .filter(path -> !GIVEN.contains(path))
            .toList();

    private Features() {}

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
