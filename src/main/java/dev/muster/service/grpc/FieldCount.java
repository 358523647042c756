package dev.muster.service.grpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Counts the fields of a message without building it. */
final class FieldCount {
    /** Where the decoder gives up, too. */
    private static final int DEEPEST = 100;

    private final CodedInputStream input;
    private int left;

    private FieldCount(CodedInputStream input, int most) {
        this.input = input;
        this.left = most;
    }

    /** A garbled message counts up to its flaw, which is for the decoder to name. */
    static boolean exceeds(byte[] message, Descriptor type, int most) {
        var count = new FieldCount(CodedInputStream.newInstance(message), most);
        try {
            count.walk(type, 0);
            return count.left < 0;
        } catch (IOException garbled) {
            return false;
        }
    }

    private void walk(Descriptor type, int depth) throws IOException {
        for (int tag = input.readTag(); tag != 0 && --left >= 0; tag = input.readTag()) {
            int wireType = WireFormat.getTagWireType(tag);
            Descriptor inner = messageAt(type, tag);
            if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED && inner != null && depth < DEEPEST) {
                int outer = input.pushLimit(input.readRawVarint32());
                walk(inner, depth + 1);
                if (left < 0) return;
                input.popLimit(outer);
            } else if (wireType != WireFormat.WIRETYPE_START_GROUP && wireType != WireFormat.WIRETYPE_END_GROUP) {
                // The fields of a group come next, and count like any other.
                input.skipField(tag);
            }
        }
    }

    private static @Nullable Descriptor messageAt(Descriptor type, int tag) {
        FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
        return field != null && field.getType() == FieldDescriptor.Type.MESSAGE ? field.getMessageType() : null;
    }
}
