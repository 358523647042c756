package dev.muster.provider.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import dev.muster.provider.cloud.Keeper;
import dev.muster.provider.cloud.Remembered;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls to the services of one project in one region, with a token that is renewed before it ends and when it is refused. */
final class Project {
    private static final int MOST_PAGES = 1000;

    private final Vertx vertx;
    private final CloudHttp http;
    private final Remembered<Keystone.Token> token;
    private final Map<Service, Pause> pauses = new EnumMap<>(Service.class);

    /** @param version a microversion of Nova, if the call needs more than the first */
    record Call(
            Service service,
            HttpMethod method,
            String path,
            @Nullable JsonObject body,
            @Nullable String version) {}

    private record Pause(long untilNanos, Answer answer) {}

    Project(Vertx vertx, CloudHttp http, Keystone keystone) {
        this.vertx = vertx;
        this.http = http;
        token = new Remembered<>(keystone::signIn, Keystone.Token::use);
    }

    /** For one step of a path, or a value in a query. */
    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    Future<Keystone.Token> token() {
        return token.get();
    }

    Future<Answer> get(Service service, String path) {
        return send(new Call(service, HttpMethod.GET, path, null, null));
    }

    Future<Answer> send(Service service, HttpMethod method, String path, JsonObject body) {
        return send(new Call(service, method, path, body, null));
    }

    /** Any status is an answer. While a service has asked for a pause, that answer is given again without a call. */
    Future<Answer> send(Call call) {
        Pause pause = pauses.get(call.service());
        if (pause != null && pause.untilNanos() - System.nanoTime() > 0) return Future.succeededFuture(pause.answer());
        return tokenFor(call)
                .compose(first -> attempt(call, first).compose(answer -> {
                    if (answer.status() != Answer.UNAUTHORIZED) return Future.succeededFuture(answer);
                    token.forget(first);
                    return tokenFor(call).compose(second -> attempt(call, second));
                }));
    }

    /** What is gone already is no error. */
    Future<Void> delete(Service service, String path) {
        return send(new Call(service, HttpMethod.DELETE, path, null, null))
                .map(answer -> answer.status() == Answer.NOT_FOUND ? answer : answer.ok())
                .mapEmpty();
    }

    /** The items under that name, from all pages. A service may ignore a filter, so callers check what they get. */
    Future<List<JsonNode>> list(Service service, String path, String name) {
        return list(new Call(service, HttpMethod.GET, path, null, null), name);
    }

    /** A Nova that is too old for the call's version is asked without one. */
    Future<List<JsonNode>> list(Call call, String name) {
        return send(call)
                .compose(first -> first.status() == Answer.NOT_ACCEPTABLE && call.version() != null
                        ? list(call.service(), call.path(), name)
                        : gather(call, name, first, new ArrayList<>(), new HashSet<>()));
    }

    private Future<List<JsonNode>> gather(
            Call call, String name, Answer page, List<JsonNode> items, Set<String> followed) {
        page.part(name).forEach(items::add);
        String link = nextLink(page.json(), name);
        if (link.isEmpty() || page.part(name).isEmpty()) return Future.succeededFuture(items);
        // Behind a proxy, a link often names the wrong host, which must not get the token. Only its query is taken.
        String query = link.substring(link.indexOf('?') + 1);
        if (!followed.add(query) || followed.size() > MOST_PAGES)
            return Future.failedFuture("The list of %s from %s does not end.".formatted(name, call.service()));
        String path = call.path().replaceFirst("\\?.*", "") + "?" + query;
        return send(new Call(call.service(), HttpMethod.GET, path, null, call.version()))
                .compose(next -> {
                    if (next.status() == Answer.BAD_REQUEST || next.status() == Answer.NOT_FOUND)
                        throw new CloudFault(
                                CloudFault.Sort.BUSY,
                                "The list of %s changed while it was read: %s".formatted(name, next.words()));
                    return gather(call, name, next, items, followed);
                });
    }

    private static String nextLink(JsonNode page, String name) {
        return page.path(name + "_links")
                .valueStream()
                .filter(link -> link.path("rel").asText().equals("next"))
                .map(link -> link.path("href").asText(""))
                .findFirst()
                .orElseGet(() -> page.path("next").asText(""));
    }

    private Future<Keystone.Token> tokenFor(Call call) {
        return call.method().equals(HttpMethod.GET) ? token.get() : token.get().recover(Keeper::beforeAnyChange);
    }

    private Future<Answer> attempt(Call call, Keystone.Token current) {
        var headers = new HashMap<>(
                Map.of("X-Auth-Token", current.text().text(), "Accept", "application/json", "User-Agent", "muster"));
        if (call.body() != null) headers.put("Content-Type", "application/json");
        if (call.version() != null) headers.put("OpenStack-API-Version", "compute " + call.version());
        return http.send(
                        call.method(),
                        current.catalog().url(call.service(), call.path()),
                        headers,
                        call.body() == null ? null : call.body().toBuffer())
                .compose(reply -> Answer.read(vertx, call.service(), reply))
                .map(answer -> {
                    if (!answer.pause().isZero())
                        pauses.put(
                                call.service(),
                                new Pause(System.nanoTime() + answer.pause().toNanos(), answer));
                    return answer;
                });
    }
}
