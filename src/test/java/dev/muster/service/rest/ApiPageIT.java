package dev.muster.service.rest;

import dev.muster.testing.Tab;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Uses {@code /docs} in headless Chromium, which can resolve no host but the server's. */
@Tag("backends")
class ApiPageIT {
    /** The first route, since the page draws only those that are in view. */
    private static final String LIST = "#operations-Clusters-listAllClusters ";

    @RegisterExtension
    final SharedServer server = new SharedServer();

    @Test
    void sendsARequestWithTheTokenThatItIsGiven(@TempDir Path profile) {
        try (var tab = new Tab(profile)) {
            tab.open(server.process().url() + "/docs");
            tab.click(LIST + ".opblock-summary-control");
            tab.click(LIST + ".try-out__btn");
            tab.click(LIST + ".execute");
            tab.shows(LIST + ".live-responses-table", "401", "Unauthenticated");

            tab.click(".auth-wrapper .authorize");
            tab.type(".auth-container input", server.process().token());
            tab.click(".auth-container .authorize");
            tab.click(".auth-container .btn-done");
            tab.click(LIST + ".execute");
            tab.shows(LIST + ".live-responses-table", "200", "\"items\":");
        }
    }
}
