package dev.muster.console;

import static dev.muster.console.Demo.MARKUP;
import static dev.muster.console.Demo.card;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.Cli;
import dev.muster.testing.Api;
import dev.muster.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console as a user meets it: in Chromium, on the demo's fleet. */
@Tag("backends")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleIT {
    private static final String ROWS = ".windowed tbody tr";

    @TempDir
    static Path folder;

    @RegisterExtension
    static final Demo demo = new Demo(() -> folder);

    private final Api api = demo.api();
    private final Tab tab = demo.tab();

    @Test
    void signsInWithATokenOrFromTheCommandLineAndEndsWithTheToken() {
        tab.click(".account button", "Sign out");
        tab.type("input[name=token]", "mst_wrong" + Keys.ENTER);
        tab.find(".sign-in [role=alert]");
        tab.type("input[name=token]", demo.token() + Keys.ENTER);
        tab.shows(".account", "Live");

        String address = new Cli(Map.of("MUSTER_SERVER", demo.url(), "MUSTER_TOKEN", demo.token()))
                .run("console --print")
                .ok()
                .strip();
        assertThat(address).startsWith(demo.url() + "/#token=mst_").doesNotContain(demo.token());
        tab.open(address);
        tab.shows(".account", "console-", "until");
        assertThat(tab.address()).doesNotContain("token");
        assertThat(tab.all(".toasts > *")).isEmpty();

        api.post("tokens/" + tab.find(".account strong").getText() + "/revoke", "")
                .ok();
        tab.shows(".sign-in [role=alert]", "was revoked");
    }

    @Test
    void aDraftOutlivesItsPageButNotTheSession() {
        tab.click("nav a", "Apply");
        tab.type("textarea", "password: hunter2");
        tab.click("nav a", "Clusters");
        tab.shows("main h1", "Clusters");
        tab.click("nav a", "Apply");
        assertThat(tab.find("textarea").getDomProperty("value")).isEqualTo("password: hunter2");

        tab.click(".account button", "Sign out");
        tab.type("input[name=token]", demo.token() + Keys.ENTER);
        assertThat(tab.find("textarea").getDomProperty("value")).isEmpty();
    }

    /** A browser has six connections to a host, for all its tabs. */
    @Test
    void hiddenTabsLeaveTheConnectionsToTheOneInViewAndCatchUpWhenShown() {
        demo.go("clusters/default/nyc-1");
        tab.shows("main .heading", "Cordon");
        tab.behindOthers(7, () -> {
            tab.open(demo.url() + "/#token=" + demo.token());
            tab.shows(".account", "Live");
            tab.shows(".map footer", "Ready");
            api.post("namespaces/default/clusters/nyc-1/cordon", "{}").ok();
        });
        tab.shows(card("History"), "cordoned");
        // Only an event has the history read again, so this shows that the stream is back.
        api.post("namespaces/default/clusters/nyc-1/uncordon", "{}").ok();
        tab.shows(card("History"), "uncordoned");
    }

    @Test
    void offersEachRoleOnlyWhatItMayDo() {
        demo.signIn(token("viewer"), "viewer in default");
        tab.shows(".toasts", "history may keep your token");
        demo.go("workloads/default/web");
        tab.shows(card("Instances"), "web-0");
        assertThat(tab.texts("main button")).doesNotContain("Scale", "Delete");
        assertThat(tab.texts("nav a")).contains("Clusters").doesNotContain("Apply");

        demo.signIn(token("operator"), "operator in default");
        demo.go("workloads/default/web");
        tab.shows("main button", "Scale", "Delete");
        demo.go("clusters/default/ams-1");
        tab.shows(card("Nodes"), "node");
        assertThat(tab.texts("main button")).doesNotContain("Cordon", "Drain", "Delete");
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
        demo.go("clusters/default/marked");
        showsAsText("main", "About " + MARKUP);
        demo.go("workloads/default/talker");
        eventually(() -> tab.find(card("Instances") + " tbody a").click());
        showsAsText(card("Logs"), "Said " + MARKUP);
        tab.photograph("instance");

        // No resource can have such a name or label, but an address can, and a refusal quotes them.
        for (String metadata : List.of("{name: '%s'}", "{name: a, labels: {note: '%s'}}")) {
            demo.go("apply");
            tab.type(
                    "textarea",
                    "{apiVersion: muster/v1, kind: Cluster, spec: {provider: fake}, metadata: "
                            + metadata.replace("%s", MARKUP) + "}");
            tab.click("main button", "Plan");
            showsAsText("main [role=alert]", metadata.contains("labels") ? "metadata.labels" : "metadata.name", MARKUP);
        }
        demo.go("clusters/default/" + MARKUP.replace(" ", "%20"));
        showsAsText("main", MARKUP);
    }

    @Test
    @Order(1)
    void theGraphLightsUpAsAnApplicationStarts() throws IOException {
        api.apply("""
                apiVersion: muster/v1
                kind: Cluster
                metadata: {name: slow}
                spec: {provider: fake, capacity: {cpu: 8, memory: 8Gi}, fake: {failStarts: true}}
                """).ok();
        eventually(
                () -> assertThat(demo.field("clusters/slow", "/status/phase")).isEqualTo("Ready"));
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
        demo.go("applications/default/shop");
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
        tab.find("dialog input[name=replicas]:focus");
        tab.press("3", Keys.ENTER);
        tab.shows(card("Instances"), "typed-2");
        tab.shows(card("History"), "Scaled");

        tab.click("main button", "Delete");
        tab.find("dialog[open]");
        tab.press(Keys.ESCAPE);
        tab.has("dialog", 0);
        assertThat(demo.field("workloads/typed", "/status/wanted")).isEqualTo("3");
        confirm("Delete");
        eventually(
                () -> assertThat(api.get("namespaces/default/workloads/typed").status())
                        .isEqualTo(404));
    }

    @Test
    void aClusterIsCordonedDrainedAndOpenedAgain() {
        demo.go("clusters/default/sfo-1");
        confirm("Cordon");
        tab.shows("main .heading", "Uncordon");
        demo.go("clusters?q=sfo-1");
        tab.shows(ROWS + " .badge:only-child", "Cordoned");
        tab.click(ROWS + " a", "sfo-1");
        confirm("Drain");
        eventually(
                () -> assertThat(demo.field("clusters/sfo-1", "/status/reason")).contains("Drained"));
        confirm("Uncordon");
        eventually(
                () -> assertThat(demo.field("clusters/sfo-1", "/status/reason")).isEmpty());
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

        demo.go("clusters");
        tab.shows(".count", "2,0");
        assertThat(tab.all(ROWS)).hasSizeLessThan(100);
        tab.run("document.querySelector('.windowed').scrollTop = 1e9");
        tab.shows(ROWS, "edge-1999");
        tab.press("/", "edge-1234");
        tab.shows(".count", "1 of 2,0");
        tab.press(Keys.ENTER, Keys.ENTER);
        tab.shows("main h1", "edge-1234");
    }

    private String token(String role) {
        return api.post("tokens", """
                {"metadata": {"name": "%s"}, "spec": {"role": "%s", "namespaces": ["default"]}}""".formatted(role, role)).ok().get("secret").asText();
    }

    private void confirm(String action) {
        tab.click("main .heading button", action);
        tab.click("dialog button.primary", action);
        tab.has("dialog", 0);
    }

    private void showsAsText(String selector, String... texts) {
        tab.shows(selector, texts);
        assertThat(tab.all(".planted")).isEmpty();
    }

    private static String part(String id) {
        return ".graph [aria-label='" + id + "']";
    }
}
