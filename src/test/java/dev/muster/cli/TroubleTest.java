package dev.muster.cli;

import static dev.muster.cli.ScriptedServer.answer;
import static dev.muster.cli.ScriptedServer.hangUp;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.muster.cli.client.Document;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The program against a server that is busy, breaks connections, or is newer than it. */
class TroubleTest {
    private static final String SCALE = "/namespaces/default/workloads/web/scale";
    private static final String WEB = "/namespaces/default/workloads/web";
    private static final String CLUSTERS = "/namespaces/default/clusters";

    private final ScriptedServer server = new ScriptedServer();
    private final Cli cli = new Cli(Map.of("MUSTER_SERVER", server.url(), "MUSTER_TOKEN", "secret"));

    @AfterEach
    void stop() {
        server.close();
    }

    private static HttpHandler busy(int status) {
        return answer(
                status,
                "{'status': " + status + ", 'detail': 'Too busy.', 'remedy': 'Try later.'}",
                "Retry-After",
                "0");
    }

    private static HttpHandler workload(String uid, String phase) {
        return answer(200, "{'metadata': {'uid': '%s'}, 'status': {'phase': '%s'}}".formatted(uid, phase));
    }

    private static String frame(int revision) {
        return "id: %d\ndata: {'revision': %d}\n\n".formatted(revision, revision);
    }

    private List<String> sent(String path, String header) {
        return server.calls(path).stream()
                .map(call -> call.headers().getFirst(header))
                .toList();
    }

    private static HttpHandler page(String name, String rest) {
        return answer(200, "{'items': [{'metadata': {'name': '%s'}}]%s}".formatted(name, rest));
    }

    @Test
    void aListIsShownInOrderAndAPageThatFailsFailsItAll() {
        server.on(CLUSTERS, page("a", ", 'next': 'x'"), busy(503), page("b", ", 'next': 'y'"), page("c", ""));
        assertThat(cli.run("get clusters").ok().lines().skip(1))
                .map(line -> line.charAt(0))
                .containsExactly('a', 'b', 'c');
        assertThat(server.calls(CLUSTERS))
                .map(ScriptedServer.Call::query)
                .containsExactly("limit=1000", "limit=1000&cursor=x", "limit=1000&cursor=x", "limit=1000&cursor=y");

        server.on(CLUSTERS, page("a", ", 'next': 'x'"), answer(400, "{'status': 400, 'detail': 'No such cursor.'}"));
        Cli.Result broken = cli.run("get clusters");
        assertThat(broken.failedWith(1)).contains("No such cursor.");
        assertThat(broken.out()).isEmpty();
    }

    @Test
    void aWriteIsRepeatedUnderOneKeyAndTheNextWriteHasAnother() {
        server.on(SCALE, busy(429), hangUp(), busy(503), answer(200, "{}"));
        assertThat(cli.run("scale web 2").ok()).isEqualTo("workload/web scaled to 2 replicas\n");
        assertThat(sent(SCALE, "Idempotency-Key"))
                .hasSize(4)
                .doesNotContainNull()
                .containsOnly(sent(SCALE, "Idempotency-Key").get(0));

        cli.run("scale web 2").ok();
        assertThat(Set.copyOf(sent(SCALE, "Idempotency-Key"))).hasSize(2);
    }

    @Test
    void aServerThatStaysBusyIsGivenUpOn() {
        server.on(SCALE, busy(503));
        assertThat(cli.run("scale web 2").failedWith(1)).endsWith("error: Too busy.\nTry later.\n");
        assertThat(server.calls(SCALE)).hasSize(4);
    }

    @Test
    void aWriteThatIsNeverAnsweredMayHaveBeenStored() {
        server.on(SCALE, busy(503), busy(503), busy(503), hangUp());
        assertThat(cli.run("scale web 2").failedWith(1)).contains("may or may not have been stored");
    }

    @Test
    void aServerThatIsNotRunningGetsAPlainHint() throws IOException {
        try (var notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + notListening.getLocalPort();
            assertThat(cli.run("--server " + address + " scale web 2").failedWith(1))
                    .contains("Muster is not running at http://" + address, "muster serve")
                    .doesNotContain("stored");
        }
    }

    @Test
    void aRedirectIsNotFollowed() {
        server.on(CLUSTERS, answer(307, "<html>", "Location", server.url() + "/api/v1/elsewhere"));
        assertThat(cli.run("get clusters").failedWith(1)).contains("status 307", "--server");
        assertThat(server.calls("/elsewhere")).isEmpty();
    }

    @Test
    void listsFollowCursorsAndKeepWhatIsUnknownHere() {
        HttpHandler first =
                answer(200, "{'items': [{'metadata': {'name': 'a'}, 'novel': 1.50}], 'next': 'x+y/=', 'revision': 7}");
        HttpHandler second = answer(
                200, "{'items': [{'metadata': {'name': 'b'}, 'status': {'phase': 'Levitating'}}], 'revision': 9}");
        server.on(CLUSTERS, first, second, first, second);

        Document list = cli.run("get clusters -o json").json();
        assertThat(list.list("items")).extracting(item -> item.text("novel")).containsExactly("1.50", "");
        assertThat(list.number("revision")).isEqualTo(7);
        assertThat(server.calls(CLUSTERS).get(1).query()).endsWith("cursor=x+y/=");
        assertThat(cli.run("get clusters").ok()).containsPattern("b +Levitating");
    }

    @Test
    void eventsAndCountsOfANewerServerAreShownAsTheyCome() {
        String event =
                "{'revision': 5, 'time': '2026-01-02T03:04:05Z', 'type': 'MoonRose', 'kind': 'Moon', 'name': 'io'}";
        server.on("/events", answer(200, "{'revision': 5, 'through': 5, 'items': [" + event + "]}"));
        server.on("/events/stream", answer(200, "id: 5\ndata: " + event + "\n\n"));
        server.on("/summary", answer(200, "{'clusters': {'Levitating': 2}, 'moons': {'Full': 1}}"));

        assertThat(cli.run("get events").ok()).containsPattern("MoonRose +moon/io");
        assertThat(cli.run("watch --after 4 --count 1").ok()).containsPattern("MoonRose +moon/io");
        assertThat(cli.run("get summary").ok()).contains("2 Levitating");
    }

    @Test
    void warningsAndLogsCannotControlTheTerminal() {
        server.on(SCALE, answer(200, "{}", "Warning", "299 - \"Z%C3%BCrich: 1+1 %22x%22%1B[2J\""));
        assertThat(cli.run("scale web 2").err()).isEqualTo("warning: Zürich: 1+1 \"x\"\\u001b[2J\n");

        server.on("/namespaces/default/instances/a/logs", answer(200, "one\ttwo\r\n\033]0;title\007\n"));
        assertThat(cli.run("logs instance/a").ok()).isEqualTo("one\ttwo\n\\u001b]0;title\\u0007\n");
    }

    @Test
    void aWatchGoesOnAfterTheLastWholeEvent() {
        server.on("/events", answer(200, "{'revision': 4}"));
        server.on(
                "/events/stream",
                hangUp(),
                answer(200, ": hello\n\n" + frame(5) + "id: 6\ndata: {'revi"),
                busy(503),
                answer(200, frame(6) + frame(7)));

        Cli.Result watched = cli.run("watch -o json --count 3");
        assertThat(watched.ok()).isEqualTo("{\"revision\":5}\n{\"revision\":6}\n{\"revision\":7}\n");
        assertThat(watched.err()).contains("after revision 5", "Connected again");
        assertThat(sent("/events/stream", "Last-Event-ID")).containsExactly("4", "4", "5", "5");
    }

    @Test
    void aWatchSaysWhenEventsWereMissed() {
        server.on("/events", answer(200, "{'revision': 4}"), answer(200, "{'revision': 90}"));
        server.on(
                "/events/stream",
                answer(200, frame(5)),
                answer(410, "{'status': 410, 'detail': 'Gone.'}"),
                answer(200, frame(91)));

        Cli.Result watched = cli.run("watch -o json --count 2");
        assertThat(watched.ok()).contains("91");
        assertThat(watched.err()).contains("after revision 5 are no longer kept");
        assertThat(sent("/events/stream", "Last-Event-ID")).containsExactly("4", "5", "90");
    }

    @Test
    void aWaitOutlastsAnOutage() {
        server.on(WEB, workload("u", "Progressing"), busy(503), hangUp(), workload("u", "Ready"));
        assertThat(cli.run("wait workload web").ok()).isEqualTo("workload/web is ready\n");
    }

    @Test
    void anErrorIsNotADeletionButANewLifeIs() {
        server.on(WEB, workload("old", "Deleting"), busy(503), workload("new", "Ready"));
        assertThat(cli.run("wait workload web --for deleted").ok()).isEqualTo("workload/web is deleted\n");
        assertThat(server.calls(WEB)).hasSize(3);
    }

    @Test
    void aLongApplyReportsProgressFromTheEventFeed() {
        server.on(
                "/events",
                answer(200, "{'revision': 4}"),
                answer(
                        200,
                        "{'through': 7, 'items': [{'type': 'ClusterRegistered'}, {'type': 'ClusterRegistered'}, {'type': 'ClusterAttached'}]}"),
                answer(200, "{'through': 7, 'items': []}"));
        server.on("/apply", exchange -> {
            eventually(() -> assertThat(server.calls("/events"))
                    .extracting(ScriptedServer.Call::query)
                    .anyMatch(query -> query.contains("after=7")));
            answer(200, "{'items': []}").handle(exchange);
        });
        Cli.Result applied = cli.feed("any", "apply -f -");
        assertThat(applied.ok()).isEmpty();
        assertThat(applied.err()).containsOnlyOnce("Applying: 2 clusters registered, 1 cluster ready\n");
    }
}
