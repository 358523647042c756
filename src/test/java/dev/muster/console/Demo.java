package dev.muster.console;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A server with the demo's fleet, and a browser, for one test class. Each test begins on the overview as the
 * administrator. It fails if text was read as markup, the browser complained, or a request went to another host.
 */
final class Demo implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    /** If it is ever read as markup, there is an element of the class {@code planted}. */
    static final String MARKUP = "<img class=planted src=x onerror=alert(1)>";

    private final Supplier<Path> folder;
    private MusterProcess server;
    private Api api;
    private Tab tab;

    Demo(Supplier<Path> folder) {
        this.folder = folder;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        server = MusterProcess.serve(folder.get(), List.of("--demo", "--set", "collector.interval=500ms"));
        api = server.api();
        tab = new Tab(folder.get().resolve("browser"));
        eventually(() -> assertThat(field("workloads/web", "/status/ready")).isEqualTo("6"));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        signIn(token(), "admin in all namespaces");
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        assertThat(tab.all(".planted")).isEmpty();
        assertThat(tab.complaints()).isEmpty();
        assertThat(tab.requests()).isNotEmpty().allMatch(url -> url.startsWith(url() + "/"));
    }

    @Override
    public void afterAll(ExtensionContext context) {
        try {
            if (tab != null) tab.close();
        } finally {
            if (server != null) server.close();
        }
    }

    Api api() {
        return api;
    }

    Tab tab() {
        return tab;
    }

    String url() {
        return server.url();
    }

    /** The administrator's. */
    String token() {
        return server.token();
    }

    void signIn(String token, String scope) {
        tab.open("about:blank");
        tab.open(url() + "/#token=" + token);
        tab.shows(".account", scope, "Live");
    }

    void go(String page) {
        tab.open(url() + "/#/" + page);
    }

    String field(String resource, String pointer) {
        return api.get("namespaces/default/" + resource).ok().at(pointer).asText();
    }

    static String card(String title) {
        return "section[aria-label='" + title + "']";
    }
}
