package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a service answered, and what that means.
 *
 * @param json missing unless the body is JSON
 */
record Answer(Service service, CloudHttp.Reply reply, JsonNode json) {
    static final int BAD_REQUEST = 400;
    static final int UNAUTHORIZED = 401;
    static final int FORBIDDEN = 403;
    static final int NOT_FOUND = 404;
    static final int NOT_ACCEPTABLE = 406;
    static final int NOT_IMPLEMENTED = 501;

    private static final ObjectMapper JSON = new ObjectMapper();
    /** A longer answer is parsed off the event loop. */
    private static final int SHORT_ANSWER = 64 << 10;

    private static final int LONGEST_WORDS = 2000;
    private static final int LONGEST_PAUSE_SECONDS = 60;
    /** No status tells a lack of room from a lack of rights, and only Neutron has codes. */
    private static final Pattern NO_ROOM = Pattern.compile(
            "(?i)quota exceeded|exceeds? .{0,40}quota|over ?quota|over a limit"
                    + "|maximum number of .{0,60}exceeded|no more IP addresses|no fixed IP addresses|unable to find any IP address");

    static Future<Answer> read(Vertx vertx, Service service, CloudHttp.Reply reply) {
        return reply.body().length() <= SHORT_ANSWER
                ? Future.succeededFuture(parse(service, reply))
                : vertx.executeBlocking(() -> parse(service, reply), false);
    }

    int status() {
        return reply.status();
    }

    /** Throws unless it is a success. */
    Answer ok() {
        if (reply.isSuccess()) return this;
        String message = "%s answered %d: %s".formatted(service, status(), words());
        throw sort().<RuntimeException>map(sort -> new CloudFault(sort, message))
                .orElseGet(() -> new IllegalStateException(message));
    }

    /** Throws unless it is a success with an object or a list under that name. */
    JsonNode part(String name) {
        JsonNode part = ok().json.path(name);
        if (part.isContainerNode()) return part;
        throw new IllegalStateException(
                "The answer of %s has no \"%s\". Check that its URL leads to OpenStack.".formatted(service, name));
    }

    /** How long the service wants to be left alone. */
    Duration pause() {
        String seconds = reply.headers().get("Retry-After");
        return !reply.isSuccess()
                        && seconds != null
                        && seconds.matches("[0-9]{1,9}")
                        && sort().equals(Optional.of(CloudFault.Sort.BUSY))
                ? Duration.ofSeconds(Math.min(LONGEST_PAUSE_SECONDS, Long.parseLong(seconds)))
                : Duration.ZERO;
    }

    /** Each service wraps its message under another name, and Glance and proxies answer in HTML. */
    String words() {
        if (status() / 100 == 3) return "It points elsewhere, and Muster follows no redirect. Check its URL.";
        String text = json.findPath("message")
                .asText(reply.body()
                        .getString(0, Math.min(LONGEST_WORDS, reply.body().length())));
        // Nova repeats a value that it finds invalid, and user data hold secrets.
        String words = text.replaceAll("(?s)(user_data\\.? Value).*", "$1 hidden.")
                .replaceAll("</?(?i:html|head|title|body|h1|p|br|hr|center|address)\\b[^>]*>", " ")
                .replaceAll("\\s+", " ")
                .strip();
        return words.isEmpty() ? "no reason is given." : words;
    }

    /** Empty if the call may have had its effect. */
    private Optional<CloudFault.Sort> sort() {
        if (status() == 429 || status() == 503) return Optional.of(CloudFault.Sort.BUSY);
        if (status() >= 500) return Optional.empty();
        if (NO_ROOM.matcher(words()).find()) return Optional.of(CloudFault.Sort.FULL);
        return Optional.of(
                switch (status()) {
                    case UNAUTHORIZED, FORBIDDEN -> CloudFault.Sort.DENIED;
                    case 408, 409, 413 -> CloudFault.Sort.BUSY;
                    default -> CloudFault.Sort.INVALID;
                });
    }

    private static Answer parse(Service service, CloudHttp.Reply reply) {
        try {
            return new Answer(service, reply, JSON.readTree(reply.body().getBytes()));
        } catch (IOException notJson) {
            return new Answer(service, reply, MissingNode.getInstance());
        }
    }
}
