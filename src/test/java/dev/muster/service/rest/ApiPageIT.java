package dev.muster.service.rest;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Uses {@code /docs} in headless Chromium, which can resolve no host but the server's. */
@Tag("backends")
class ApiPageIT {
    /** The first route, since the page draws only those that are in view. */
    private static final String LIST = "#operations-Clusters-listAllClusters ";

    @RegisterExtension
    final SharedServer server = new SharedServer();

    private WebDriver browser;

    @Test
    void sendsARequestWithTheTokenThatItIsGiven() {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless=new",
                        "--no-sandbox",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,3000");
        // With the driver named, Selenium does not look for one on the network.
        var driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        browser = new ChromeDriver(driver, options);
        try {
            browser.get(server.process().url() + "/docs");
            click(LIST + ".opblock-summary-control");
            click(LIST + ".try-out__btn");
            click(LIST + ".execute");
            eventually(() -> assertThat(reply()).contains("401", "Unauthenticated"));

            click(".auth-wrapper .authorize");
            eventually(() -> browser.findElement(By.cssSelector(".auth-container input"))
                    .sendKeys(server.process().token()));
            click(".auth-container .authorize");
            click(".auth-container .btn-done");
            click(LIST + ".execute");
            eventually(() -> assertThat(reply()).contains("200", "\"items\":"));
        } finally {
            browser.quit();
        }
    }

    private void click(String selector) {
        eventually(() -> browser.findElement(By.cssSelector(selector)).click());
    }

    private String reply() {
        return browser.findElement(By.cssSelector(LIST + ".live-responses-table"))
                .getText();
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on the PATH."))
                .toFile();
    }
}
