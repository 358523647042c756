package dev.muster.malformed;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;

/** Protocol messages with odd values, and their gRPC frames. Most name things that exist, so that they reach the rules. */
record Messages(Damage damage, List<String> names) {
    DynamicMessage of(Descriptor type) {
        return message(type, 0);
    }

    static byte[] frame(byte[] message) {
        return ByteBuffer.allocate(5 + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
    }

    /** Now and then with its content or its header spoilt. */
    byte[] spoiltFrame(Descriptor type) {
        byte[] message = of(type).toByteArray();
        byte[] frame = frame(damage.oneIn(6) ? damage.spoil(message) : message);
        if (damage.oneIn(12))
            frame[damage.random().nextInt(5)] = (byte) damage.random().nextInt(256);
        return damage.oneIn(20) ? damage.spoil(frame) : frame;
    }

    private DynamicMessage message(Descriptor type, int depth) {
        var message = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            boolean identifies = field.getName().toLowerCase(Locale.ROOT).contains("name");
            if (depth > 5 || (!identifies && damage.oneIn(2))) continue;
            if (!field.isRepeated()) message.setField(field, value(field, depth));
            else
                for (int i = damage.random().nextInt(3); i >= 0; i--)
                    message.addRepeatedField(field, value(field, depth));
        }
        return message.build();
    }

    private Object value(FieldDescriptor field, int depth) {
        return switch (field.getJavaType()) {
            case INT -> (int) damage.whole();
            case LONG -> damage.whole();
            case FLOAT -> (float) damage.fraction();
            case DOUBLE -> damage.oneIn(4) ? Double.NaN : damage.fraction();
            case BOOLEAN -> damage.oneIn(2);
            case STRING -> text(field.getName().toLowerCase(Locale.ROOT));
            case BYTE_STRING -> ByteString.copyFromUtf8(damage.text());
            case ENUM ->
                field.getEnumType()
                        .findValueByNumberCreatingIfUnknown(damage.random()
                                .nextInt(field.getEnumType().getValues().size() + 1));
            case MESSAGE -> message(field.getMessageType(), depth + 1);
        };
    }

    private String text(String field) {
        if (field.contains("address") || field.equals("host")) return damage.pick(List.of("", "127.0.0.1", "\0"));
        if (damage.oneIn(6)) return damage.text();
        if (field.contains("namespace")) return "default";
        if (field.equals("provider")) return damage.pick(List.of("fake", "external"));
        if (field.equals("clusterstatus")) return "Created";
        return field.endsWith("name") || field.equals("cluster") ? damage.pick(names) : damage.text();
    }
}
