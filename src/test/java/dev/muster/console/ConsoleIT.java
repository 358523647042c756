package dev.muster.console;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.Cli;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console as a user meets it: in Chromium, on the demo's fleet. */
@Tag("backends")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleIT {
    /** If it is ever read as markup, there is an element of the class {@code planted}. */
    private static final String MARKUP = "<img class=planted src=x onerror=alert(1)>";

    private static final String ROWS = ".windowed tbody tr";

    private static MusterProcess server;
    private static Api api;
    private static Tab tab;

    @BeforeAll
    static void start(@TempDir Path data, @TempDir Path profile) {
        server = MusterProcess.serve(data, List.of("--demo", "--set", "collector.interval=500ms"));
        api = server.api();
        tab = new Tab(profile);
        eventually(() -> assertThat(field("workloads/web", "/status/ready")).isEqualTo("6"));
    }

    @AfterAll
    static void stop() {
        try {
            if (tab != null) tab.close();
        } finally {
            server.close();
        }
    }

    @BeforeEach
    void signInAsAdministrator() {
        signIn(server.token(), "admin in all namespaces");
    }

    @AfterEach
    void textStayedTextAndNothingLeftTheServer() throws IOException {
        assertThat(tab.all(".planted")).isEmpty();
        assertThat(tab.complaints()).isEmpty();
        assertThat(tab.requests()).isNotEmpty().allMatch(url -> url.startsWith(server.url() + "/"));
    }

    @Test
    void signsInWithATokenOrFromTheCommandLineAndEndsWithTheToken() {
        tab.click(".account button", "Sign out");
        tab.type("input[name=token]", "mst_wrong" + Keys.ENTER);
        tab.find(".sign-in [role=alert]");
        tab.type("input[name=token]", server.token() + Keys.ENTER);
        tab.shows(".account", "Live");

        String address = new Cli(Map.of("MUSTER_SERVER", server.url(), "MUSTER_TOKEN", server.token()))
                .run("console --print")
                .ok()
                .strip();
        assertThat(address).startsWith(server.url() + "/#token=mst_").doesNotContain(server.token());
        tab.open(address);
        tab.shows(".account", "console-", "until");
        assertThat(tab.address()).doesNotContain("token");

        api.post("tokens/" + tab.find(".account strong").getText() + "/revoke", "")
                .ok();
        tab.shows(".sign-in [role=alert]", "was revoked");
    }

    @Test
    void offersEachRoleOnlyWhatItMayDo() {
        signIn(token("viewer"), "viewer in default");
        go("workloads/default/web");
        tab.shows(card("Instances"), "web-0");
        assertThat(tab.texts("main button")).doesNotContain("Scale", "Delete");
        assertThat(tab.texts("nav a")).contains("Clusters").doesNotContain("Apply");

        signIn(token("operator"), "operator in default");
        go("workloads/default/web");
        tab.shows("main button", "Scale", "Delete");
        go("clusters/default/ams-1");
        tab.shows(card("Nodes"), "node");
        assertThat(tab.texts("main button")).doesNotContain("Cordon", "Drain", "Delete");
    }

    @Test
    @Order(1)
    void theMapFollowsHealthAndWorksByKeyboard() throws IOException {
        tab.shows(".map footer", "7 Ready", "No coordinates", "local");
        tab.find(".map .land[d^=M]");
        api.patch("namespaces/default/clusters/sin-1", "{\"spec\": {\"fake\": {\"state\": \"down\"}}}")
                .ok();
        tab.shows(".map footer", "1 Down");
        tab.has(".marker.bad", 1);
        tab.shows(card("Needs attention"), "sin-1");

        tab.find(".map .surface").sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        tab.shows(".callout", "sin-1", "Down", "Singapore");
        tab.photograph("overview");
        tab.press(Keys.ENTER);
        tab.shows("main h1", "sin-1");
        api.patch("namespaces/default/clusters/sin-1", "{\"spec\": {\"fake\": {\"state\": \"ready\"}}}")
                .ok();
        tab.shows("main .heading", "Ready");
    }

    @Test
    void markupInNamesLabelsPlacesDescriptionsAndLogsStaysText() throws IOException {
        api.apply("""
                apiVersion: muster/v1
                kind: Cluster
                metadata: {name: marked}
                spec:
                  provider: fake
                  description: "About MARKUP"
                  location: {city: "City MARKUP", latitude: -33.9, longitude: 151.2}
                  capacity: {cpu: 4, memory: 8Gi}
                ---
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: talker}
                spec:
                  run: {process: {command: [/bin/sh, -c, "echo 'Said MARKUP'; exec sleep 600"]}}
                  resources: {cpu: 10m, memory: 16Mi}
                  placement: {where: {cluster: [local]}}
                """.replace("MARKUP", MARKUP)).ok();
        tab.shows(".map .name", "marked");
        tab.find(".map .surface").sendKeys(Keys.ARROW_RIGHT.toString().repeat(6));
        showsAsText(".callout", "City " + MARKUP);
        go("clusters/default/marked");
        showsAsText("main", "About " + MARKUP);
        go("workloads/default/talker");
        eventually(() -> tab.find(card("Instances") + " tbody a").click());
        showsAsText(card("Logs"), "Said " + MARKUP);
        tab.photograph("instance");

        // No resource can have such a name or label, but an address can, and a refusal quotes them.
        for (String metadata : List.of("{name: '%s'}", "{name: a, labels: {note: '%s'}}")) {
            go("apply");
            tab.type(
                    "textarea",
                    "{apiVersion: muster/v1, kind: Cluster, spec: {provider: fake}, metadata: "
                            + metadata.replace("%s", MARKUP) + "}");
            tab.click("main button", "Plan");
            showsAsText("main [role=alert]", metadata.contains("labels") ? "metadata.labels" : "metadata.name", MARKUP);
        }
        go("clusters/default/" + MARKUP.replace(" ", "%20"));
        showsAsText("main", MARKUP);
    }

    @Test
    @Order(2)
    void theGraphLightsUpAsAnApplicationStarts() throws IOException {
        api.apply("""
                apiVersion: muster/v1
                kind: Cluster
                metadata: {name: slow}
                spec: {provider: fake, capacity: {cpu: 8, memory: 8Gi}, fake: {failStarts: true}}
                """).ok();
        eventually(() -> assertThat(field("clusters/slow", "/status/phase")).isEqualTo("Ready"));
        api.apply("""
                apiVersion: muster/v1
                kind: Application
                metadata: {name: shop}
                spec:
                  placement: {where: {cluster: [ams-1]}}
                  components:
                    - {alias: db, RUN}
                    - {alias: mail, external: "mail.example.com:25"}
                    - {alias: front, RUN}
                  groups:
                    - alias: core
                      components: [{alias: queue, RUN}, {alias: api, RUN, placement: {where: {cluster: [slow]}}}]
                      dependencies: {startupOrders: [{aliases: [queue, api]}]}
                  dependencies:
                    startupOrders: [{aliases: [db, core, front]}, {aliases: [mail, front]}]
                """.replace("RUN", "run: {container: {image: part}}")).ok();
        go("applications/default/shop");
        tab.shows(part("queue"), "Active");
        tab.shows(part("front"), "Waiting for core to be active");
        assertThat(List.of("db", "queue", "api", "front").stream()
                        .map(id -> tab.find(part(id)).getRect().getX())
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
        tab.has(".graph .edge.idle", 1);
        tab.photograph("application");

        api.patch("namespaces/default/clusters/slow", "{\"spec\": {\"fake\": {\"failStarts\": false}}}")
                .ok();
        tab.has(".graph .component.good", 5);
        tab.has(".graph .edge:not(.good)", 0);
    }

    @Test
    @Order(3)
    void whatIfShowsMovesAndRanksLossesAndChangesNothing() throws IOException {
        tab.click("nav a", "What if");
        tab.click("select[aria-label=Which] option", "eu-west");
        tab.click("main button", "Rehearse");
        tab.shows(card("Moves"), "web", "ams-1");
        tab.shows(".map footer", "1 Lost", "Taking work");
        tab.find(".map .flow");
        tab.photograph("what-if");

        go("what-if?lose=cluster=local");
        tab.shows(".outcome", "Not survivable");
        tab.shows(card("No place"), "hello");
        tab.shows("main button", "Rank each cluster");
        tab.click("select[aria-label=Grouping] option", "region");
        tab.click("main button", "Rank each region");
        tab.click(".ranking button", "region=us-east");
        tab.shows(card("Moves"), "cache", "nyc-1");
        tab.shows("select[aria-label=Which] option:checked", "us-east");
        tab.photograph("what-if-each");

        go("what-if?lose=region=" + MARKUP.replace(" ", "%20"));
        tab.find(".outcome [role=alert]");
        assertThat(field("clusters/ams-1", "/status/phase")).isEqualTo("Ready");
    }

    @Test
    void aFileIsPlannedAndAppliedAndItsWorkloadScaledAndDeleted() {
        tab.click("nav a", "Apply");
        tab.type(
                "textarea", "{apiVersion: muster/v1, kind: Workload, metadata: {name: typed}, spec: {replicas: many}}");
        tab.click("main button", "Plan");
        tab.shows("main [role=alert]", "replicas");
        tab.type(
                "textarea",
                "{apiVersion: muster/v1, kind: Workload, metadata: {name: typed}, spec: {run: {container: {image: a}}, placement: {where: {cluster: [fra-1]}}}}");
        tab.click("main button", "Plan");
        tab.shows(card("Plan"), "Create", "typed", "fra-1");
        assertThat(api.get("namespaces/default/workloads/typed").status()).isEqualTo(404);
        tab.click("main button", "Apply");
        tab.click(card("Applied") + " a", "typed");

        tab.click("main button", "Scale");
        tab.type("dialog input[name=replicas]", "3" + Keys.ENTER);
        tab.shows(card("Instances"), "typed-2");
        tab.shows(card("History"), "Scaled");

        tab.click("main button", "Delete");
        tab.find("dialog[open]");
        tab.press(Keys.ESCAPE);
        tab.has("dialog", 0);
        assertThat(field("workloads/typed", "/status/wanted")).isEqualTo("3");
        confirm("Delete");
        eventually(
                () -> assertThat(api.get("namespaces/default/workloads/typed").status())
                        .isEqualTo(404));
    }

    @Test
    void aClusterIsCordonedDrainedAndOpenedAgain() {
        go("clusters/default/sfo-1");
        confirm("Cordon");
        tab.shows("main .heading", "Uncordon");
        confirm("Drain");
        eventually(() -> assertThat(field("clusters/sfo-1", "/status/reason")).contains("Drained"));
        confirm("Uncordon");
        eventually(() -> assertThat(field("clusters/sfo-1", "/status/reason")).isEmpty());
    }

    /** Last, since its clusters stay. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aLargeFleetIsDrawnOnlyAsFarAsItIsSeenAndIsSearchedByKeyboard() throws IOException {
        api.apply(IntStream.range(0, 2000)
                        .mapToObj(i -> """
                apiVersion: muster/v1
                kind: Cluster
                metadata: {name: edge-%04d, namespace: edge}
                spec: {provider: external, capacity: {cpu: 4}, location: {latitude: %d, longitude: %d}}
                """.formatted(i, i % 40 + 15, i / 40 * 4 - 100))
                        .collect(Collectors.joining("---\n")))
                .ok();
        tab.shows(".map footer", "2,0");
        assertThat(tab.all(".marker")).hasSizeBetween(10, 300);
        tab.photograph("large-fleet");

        go("clusters");
        tab.shows(".count", "2,0");
        assertThat(tab.all(ROWS)).hasSizeLessThan(100);
        tab.run("document.querySelector('.windowed').scrollTop = 1e9");
        tab.shows(ROWS, "edge-1999");
        tab.press("/", "edge-1234");
        tab.shows(".count", "1 of 2,0");
        tab.press(Keys.ENTER, Keys.ENTER);
        tab.shows("main h1", "edge-1234");
    }

    private static void signIn(String token, String scope) {
        tab.open("about:blank");
        tab.open(server.url() + "/#token=" + token);
        tab.shows(".account", scope, "Live");
    }

    private static String token(String role) {
        return api.post("tokens", """
                {"metadata": {"name": "%s"}, "spec": {"role": "%s", "namespaces": ["default"]}}""".formatted(role, role)).ok().get("secret").asText();
    }

    private static void go(String page) {
        tab.open(server.url() + "/#/" + page);
    }

    private static void confirm(String action) {
        tab.click("main .heading button", action);
        tab.click("dialog button.primary", action);
        tab.has("dialog", 0);
    }

    private static void showsAsText(String selector, String... texts) {
        tab.shows(selector, texts);
        assertThat(tab.all(".planted")).isEmpty();
    }

    private static String field(String resource, String pointer) {
        return api.get("namespaces/default/" + resource).ok().at(pointer).asText();
    }

    private static String card(String title) {
        return "section[aria-label='" + title + "']";
    }

    private static String part(String id) {
        return ".graph [aria-label='" + id + "']";
    }
}
