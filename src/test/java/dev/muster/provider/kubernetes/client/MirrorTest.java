package dev.muster.provider.kubernetes.client;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Credentials;
import dev.muster.rpc.dial.Dialer;
import dev.muster.testing.Loopback;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The order of lists and watches, against a server whose every answer the test gives. */
class MirrorTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final Vertx vertx = Vertx.vertx();
    private final Context loop = vertx.getOrCreateContext();
    private final BlockingQueue<HttpServerRequest> requests = new LinkedBlockingQueue<>();
    private ApiServer api;
    private Mirror<String> mirror;

    @BeforeEach
    void serve() {
        int port = await(vertx.createHttpServer().requestHandler(requests::add).listen(0, "127.0.0.1"))
                .actualPort();
        api = new ApiServer(
                vertx,
                new Dialer(vertx, Loopback.ONLY),
                ServerAddress.parse("http://127.0.0.1:" + port + "/gateway/"),
                LIMIT);
        api.use(Login.of(new Credentials.Kubernetes(null, null, false, null, null, null, null)));
        mirror = new Mirror<>(
                vertx,
                api,
                "/things",
                "",
                thing -> thing.at("/metadata/name").asText()
                        + thing.at("/metadata/resourceVersion").asText());
    }

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void aCopyIsNoAnswerUntilItsLastPageAndItsWatch() throws Exception {
        Future<Void> following = onLoop(mirror::follow);
        next("/gateway/things?limit=250").end(list("7", "more", thing("a", 1)));
        HttpServerResponse lastPage = next("continue=more");
        assertThatThrownBy(this::items).hasCauseInstanceOf(NotYet.class);

        lastPage.end(list("7", "", thing("b", 2)));
        open("resourceVersion=7");
        await(following);
        assertThat(items()).containsExactlyInAnyOrder("a1", "b2");
    }

    @Test
    void aBrokenWatchGoesOnWhereItLeftOff() throws Exception {
        HttpServerResponse watch = listed();
        watch.write(event("ADDED", thing("b", 8)) + event("BOOKMARK", thing("", 9)) + "{\"type\": \"DELETED\", \"obj");
        eventually(() -> assertThat(items()).containsExactlyInAnyOrder("a1", "b8"));

        watch.reset();
        open("resourceVersion=9").write(event("DELETED", thing("a", 10)));
        eventually(() -> assertThat(items()).containsExactly("b8"));
    }

    @Test
    void aVersionThatIsGoneEmptiesNothingButIsListedAnew() throws Exception {
        listed().end(event("ERROR", "{\"kind\": \"Status\", \"code\": 410}"));
        eventually(() -> assertThatThrownBy(this::items).hasCauseInstanceOf(NotYet.class));

        Future<Void> following = onLoop(mirror::follow);
        next("limit=250").end(list("20", "", thing("c", 15)));
        open("resourceVersion=20");
        await(following);
        assertThat(items()).containsExactly("c15");
    }

    @Test
    void aWatchThatCannotBeTakenUpLeavesNoCopy() throws Exception {
        listed().end();
        HttpServerResponse again = next("resourceVersion=7");
        Future<Void> waiting = onLoop(mirror::follow);
        again.setStatusCode(500).end();

        assertThatThrownBy(() -> await(waiting)).hasMessageContaining("500");
        assertThatThrownBy(this::items).hasCauseInstanceOf(NotYet.class);
    }

    @Test
    void aWatchThatTheServerNeverEndsIsNotBelieved() throws Exception {
        mirror = new Mirror<>(vertx, api, "/things", "", thing -> "thing", Duration.ofMillis(20));
        listed();
        eventually(() -> assertThatThrownBy(this::items).hasCauseInstanceOf(NotYet.class));
    }

    @Test
    void aLateEventDoesNotUndoWhatAWriteHasShown() throws Exception {
        HttpServerResponse watch = listed();
        await(onLoop(() -> Future.succeededFuture(
                mirror.learn(ApiServer.parse(Buffer.buffer(thing("a", 12))).orElseThrow()))));

        watch.write(event("MODIFIED", thing("a", 9)) + event("ADDED", thing("b", 10)));
        eventually(() -> assertThat(items()).containsExactlyInAnyOrder("a12", "b10"));
    }

    private HttpServerResponse listed() throws InterruptedException {
        Future<Void> following = onLoop(mirror::follow);
        next("limit=250").end(list("7", "", thing("a", 1)));
        HttpServerResponse watch = open("resourceVersion=7");
        await(following);
        return watch;
    }

    private HttpServerResponse next(String ending) throws InterruptedException {
        HttpServerRequest request = requests.poll(LIMIT.toSeconds(), TimeUnit.SECONDS);
        assertThat(request.uri()).endsWith(ending);
        return request.response();
    }

    private HttpServerResponse open(String ending) throws InterruptedException {
        HttpServerResponse watch = next(ending).setChunked(true);
        await(watch.writeHead());
        return watch;
    }

    private List<String> items() {
        return await(onLoop(() -> Future.succeededFuture(mirror.items())));
    }

    private <T> Future<T> onLoop(Supplier<Future<T>> step) {
        return Future.future(result -> loop.runOnContext(
                now -> Future.succeededFuture(step).compose(Supplier::get).onComplete(result)));
    }

    private static String thing(String name, int version) {
        return "{\"metadata\": {\"name\": \"%s\", \"resourceVersion\": \"%d\"}}".formatted(name, version);
    }

    private static String list(String version, String cursor, String item) {
        return "{\"kind\": \"List\", \"metadata\": {\"resourceVersion\": \"%s\", \"continue\": \"%s\"}, \"items\": [%s]}"
                .formatted(version, cursor, item);
    }

    private static String event(String type, String object) {
        return "{\"type\": \"%s\", \"object\": %s}\n".formatted(type, object);
    }
}
