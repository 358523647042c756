package dev.muster.service.bridge;

import dev.muster.core.Reply;
import dev.muster.format.EntityTags;
import dev.muster.format.Json;
import dev.muster.model.Resource;
import org.jspecify.annotations.Nullable;

/** The body of a reply, written out, and the tag of the resource in it. */
final class Answer {
    private final byte[] json;
    private final @Nullable String etag;

    Answer(Object body) {
        Object subject = body instanceof Reply reply ? reply.resource() : body;
        json = Json.showBytes(body);
        etag = subject instanceof Resource resource ? EntityTags.of(resource.metadata()) : null;
    }

    byte[] json() {
        return json;
    }

    @Nullable
    String etag() {
        return etag;
    }
}
