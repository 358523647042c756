package dev.muster.provider.aws;

import dev.muster.model.MachineMark;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Calls of the EC2 Query API. */
final class Ec2 {
    private static final int MOST_PAGES = 1000;
    private static final Xml NOTHING = new Xml("", Map.of(), "", List.of());

    private final Vertx vertx;
    private final SignedHttp http;

    Ec2(Vertx vertx, SignedHttp http) {
        this.vertx = vertx;
        this.http = http;
    }

    /** For a caller who expects some errors. */
    Future<Answer> ask(Query query) {
        // A page can have megabytes.
        return http.post("ec2", query)
                .compose(reply -> vertx.executeBlocking(() -> read(query.action(), reply), false));
    }

    Future<Xml> call(Query query) {
        return ask(query).map(Answer::result);
    }

    /** The items of the result's set of this name, from every page. */
    Future<List<Xml>> list(Query query, String set) {
        return pages(query, set, new ArrayList<>(), MOST_PAGES);
    }

    /** Throws if the item lacks it. */
    static String required(Xml item, String... path) {
        return item.textAt(path)
                .orElseThrow(() -> new IllegalStateException("EC2's reply lacks " + String.join("/", path) + "."));
    }

    static Optional<String> tag(Xml item, String key) {
        return item.all("tagSet", "item").stream()
                .filter(tag -> has(tag, key, "key"))
                .findFirst()
                .flatMap(tag -> tag.textAt("value"));
    }

    static Optional<MachineMark> mark(Xml item) {
        return tag(item, MachineMark.KEY).flatMap(MachineMark::parse);
    }

    static boolean has(Xml item, String value, String... path) {
        return item.all(path).stream().anyMatch(found -> found.text().equals(value));
    }

    private Future<List<Xml>> pages(Query query, String set, List<Xml> items, int left) {
        return call(query).compose(page -> {
            if (page.first(set).isEmpty())
                return Future.failedFuture(
                        new IOException("EC2's reply to %s has no %s.".formatted(query.action(), set)));
            items.addAll(page.all(set, "item"));
            Optional<String> next = page.textAt("nextToken").filter(token -> !token.isBlank());
            if (next.isEmpty()) return Future.succeededFuture(items);
            if (left == 1)
                return Future.failedFuture(
                        new IOException("EC2's reply to %s has over %d pages.".formatted(query.action(), MOST_PAGES)));
            return pages(query.with("NextToken", next.get()), set, items, left - 1);
        });
    }

    private Answer read(String action, CloudHttp.Reply reply) throws IOException {
        Xml body = Xml.parse(reply.body()).orElse(NOTHING);
        if (reply.isSuccess() && body.name().equals(action + "Response")) return new Answer(body, "", null);
        Xml error = body.first("Errors", "Error").or(() -> body.first("Error")).orElse(NOTHING);
        String code = error.textAt("Code").orElse("").replaceFirst("^(Client|Server)\\.", "");
        String words = code.isEmpty()
                ? "The reply to %s, with status %d, is not EC2's. Check the ProviderConfig's aws.endpoint, if it has one."
                        .formatted(action, reply.status())
                : "EC2 answers %s with %s: %s"
                        .formatted(
                                action,
                                code,
                                http.withoutSecrets(error.textAt("Message").orElse(""))
                                        .replaceFirst("(?s)\\s*Encoded authorization failure message:.*", ""));
        CloudFault.Sort sort = Answer.sortOf(reply.status(), code).orElseThrow(() -> new IOException(words));
        return new Answer(body, code, new CloudFault(sort, words));
    }
}
