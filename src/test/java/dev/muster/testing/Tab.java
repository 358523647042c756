package dev.muster.testing;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput.ScrollOrigin;
import org.openqa.selenium.logging.LogEntry;

/** One tab of the headless Chromium on the PATH. Elements are named by CSS selectors, and every look waits until it holds. */
public final class Tab implements AutoCloseable {
    private final ChromeDriver driver;

    /** With both programs named, Selenium looks for none and downloads nothing. */
    public Tab(Path profile) {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1440,1100",
                        "--user-data-dir=" + profile);
        if (System.getProperty("user.name").equals("root")) options.addArguments("--no-sandbox");
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError("The console's tests need " + program + " on the PATH."));
    }

    public void open(String address) {
        driver.get(address);
    }

    public String address() {
        return driver.getCurrentUrl();
    }

    public List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    public WebElement find(String selector) {
        return eventuallyGet(() -> driver.findElement(By.cssSelector(selector)));
    }

    /** The visible text of all that the selector matches has each of these. */
    public void shows(String selector, String... texts) {
        eventually(() -> assertThat(String.join(" ", texts(selector)).replace('\n', ' '))
                .as(() -> selector + " at " + address() + ", where the page says " + texts("main"))
                .contains(texts));
    }

    public List<String> texts(String selector) {
        return all(selector).stream().map(WebElement::getText).toList();
    }

    public void has(String selector, int count) {
        eventually(() -> assertThat(all(selector)).as(selector).hasSize(count));
    }

    public void click(String selector) {
        eventually(() -> driver.findElement(By.cssSelector(selector)).click());
    }

    public void click(String selector, String text) {
        eventually(() -> all(selector).stream()
                .filter(each -> each.getText().equals(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + selector + " says " + text))
                .click());
    }

    public void type(String selector, String text) {
        WebElement field = find(selector);
        field.clear();
        field.sendKeys(text);
    }

    /** To whatever has the focus. */
    public void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** From the element's middle, by so many pixels. */
    public void drag(String selector, int right, int down) {
        new Actions(driver).dragAndDropBy(find(selector), right, down).perform();
    }

    /** With the pointer so many pixels to the right of the element's middle. */
    public void turnWheel(String selector, int right, int delta) {
        new Actions(driver)
                .scrollFromOrigin(ScrollOrigin.fromElement(find(selector), right, 0), 0, delta)
                .perform();
    }

    /** Opens more tabs, each in front of the last, and takes the steps in each. Then closes them, and shows this one again. */
    public void behindOthers(int count, Runnable steps) {
        String own = driver.getWindowHandle();
        try {
            for (int i = 0; i < count; i++) {
                driver.switchTo().newWindow(WindowType.TAB);
                steps.run();
            }
        } finally {
            for (String other : driver.getWindowHandles()) {
                if (!other.equals(own)) driver.switchTo().window(other).close();
            }
            driver.switchTo().window(own);
        }
    }

    public Object run(String script) {
        return driver.executeScript(script);
    }

    /** Leaves a picture in each theme in {@code target/screenshots}, to be looked at. */
    public void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        for (String theme : List.of("dark", "light")) {
            driver.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of(
                            "features",
                            List.of(
                                    Map.of("name", "prefers-color-scheme", "value", theme),
                                    Map.of("name", "prefers-reduced-motion", "value", "reduce"))));
            Files.write(folder.resolve(name + "-" + theme + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    /** Since the last call: exceptions and violations of the policy. A refusal by the API is logged too, but is none. */
    public List<String> complaints() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !(message.contains("/api/v1/") && message.contains("Failed to load resource")))
                .toList();
    }

    /** Since the last call: what pages from the web have asked for. */
    public List<String> requests() throws IOException {
        var json = new ObjectMapper();
        var urls = new ArrayList<String>();
        for (LogEntry entry : driver.manage().logs().get("performance")) {
            JsonNode message = json.readTree(entry.getMessage()).path("message");
            if (message.path("method").asText().equals("Network.requestWillBeSent")
                    && message.at("/params/documentURL").asText().startsWith("http"))
                urls.add(message.at("/params/request/url").asText());
        }
        return urls;
    }

    @Override
    public void close() {
        driver.quit();
    }
}
