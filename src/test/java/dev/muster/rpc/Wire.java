package dev.muster.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;

/** Protocol messages without a schema. */
public final class Wire {
    private Wire() {}

    /** Takes pairs of a field number and its value: text, a number, or the bytes of a message. */
    public static ByteString fields(Object... pairs) {
        var message = UnknownFieldSet.newBuilder();
        for (int i = 0; i < pairs.length; i += 2) {
            var field = UnknownFieldSet.Field.newBuilder();
            if (pairs[i + 1] instanceof Number number) field.addVarint(number.longValue());
            else if (pairs[i + 1] instanceof String text) field.addLengthDelimited(ByteString.copyFromUtf8(text));
            else field.addLengthDelimited((ByteString) pairs[i + 1]);
            message.addField((Integer) pairs[i], field.build());
        }
        return message.build().toByteString();
    }
}
