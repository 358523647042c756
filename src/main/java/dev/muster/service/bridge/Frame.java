package dev.muster.service.bridge;

import dev.muster.bus.RequestId;
import dev.muster.format.Source;
import dev.muster.model.Problem;
import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a client sent. A text that it left out is empty.
 *
 * @param received a value of {@link System#nanoTime}
 * @param headers all but the authorization and the id
 * @param body the JSON as it was written; of a JSON string, its content, so that it can hold YAML
 * @param defect the first thing that is wrong with it; the rest is then good only for addressing the refusal
 */
record Frame(
        String type,
        String address,
        String replyAddress,
        @Nullable String authorization,
        RequestId id,
        long received,
        SortedMap<String, String> headers,
        Source body,
        @Nullable Problem defect) {
    /** For a refusal that answers no frame. */
    static final Frame NONE = new Frame(
            "", "", "", null, RequestId.of(null), 0, Collections.emptySortedMap(), new Source("", new byte[0]), null);

    /** The refusal of a subscription goes to the handler of its events, unless a reply was asked for. */
    String refusalAddress() {
        return replyAddress.isEmpty() && type.equals("register") ? address : replyAddress;
    }

    /** Leaves out the token and the body. */
    @Override
    public String toString() {
        return type + " " + address;
    }
}
