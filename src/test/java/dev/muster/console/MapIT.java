package dev.muster.console;

import static dev.muster.console.Demo.MARKUP;
import static dev.muster.console.Demo.card;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.testing.Api;
import dev.muster.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

/** The console's two maps, of the fleet and of a what-if: in Chromium, on the demo's fleet. */
@Tag("backends")
class MapIT {
    private static final String SURFACE = ".map .surface";

    @TempDir
    static Path folder;

    @RegisterExtension
    static final Demo demo = new Demo(() -> folder);

    private final Api api = demo.api();
    private final Tab tab = demo.tab();

    @Test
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
    void theMapIsDraggedAndZoomedAndShowsAllAgain() {
        View whole = wholeFleet();

        tab.drag(SURFACE, 120, -40);
        shows(new View(whole.x + 120, whole.y - 40, whole.scale));
        tab.click("button[aria-label='Show all clusters']");
        shows(whole);

        tab.click("button[aria-label='Zoom in']");
        shows(zoomed(whole, 2, 0));
        tab.find(SURFACE).sendKeys("-");
        shows(whole);
    }

    @Test
    void theWheelZoomsAtThePointerOnceTheMapHasTheFocus() {
        View whole = wholeFleet();

        tab.turnWheel(SURFACE, 200, -120);
        tab.find(SURFACE).sendKeys("+");
        View closer = zoomed(whole, 2, 0);
        shows(closer);

        tab.turnWheel(SURFACE, 200, -120);
        shows(zoomed(closer, Math.sqrt(2), 200));
    }

    @Test
    void whatIfShowsMovesAndRanksLossesAndChangesNothing() throws IOException {
        tab.click("nav a", "What if");
        tab.click("select[aria-label=Which] option", "eu-west");
        tab.click("main button", "Rehearse");
        tab.shows(card("Moves"), "web", "ams-1");
        tab.shows(".map footer", "1 Lost", "Taking work");
        tab.find(".map .flow");
        tab.photograph("what-if");

        demo.go("what-if?lose=cluster=local");
        tab.shows(".outcome", "Not survivable");
        tab.shows(card("No place"), "hello");
        tab.shows("main button", "Rank each cluster");
        tab.click("select[aria-label=Grouping] option", "region");
        tab.click("main button", "Rank each region");
        tab.click(".ranking button", "region=us-east");
        tab.shows(card("Moves"), "cache", "nyc-1");
        tab.shows("select[aria-label=Which] option:checked", "us-east");
        tab.photograph("what-if-each");

        demo.go("what-if?lose=region=" + MARKUP.replace(" ", "%20"));
        tab.find(".outcome [role=alert]");
        assertThat(demo.field("clusters/ams-1", "/status/phase")).isEqualTo("Ready");
    }

    @Test
    void whatIfRehearsesADrainAloneAndWithALoss() throws IOException {
        tab.click("nav a", "What if");
        tab.click("select[aria-label='What happens'] option", "drain");
        tab.click("select[aria-label=Which] option", "eu-west");
        tab.click("main button", "Rehearse");
        tab.shows(".forecast", "Clusters drained 1");
        tab.shows(card("Moves"), "web", "ams-1");
        tab.shows(".map footer", "1 Drained", "Taking work");
        tab.find(".map .flow");
        assertThat(tab.address()).endsWith("#/what-if?drain=region%3Deu-west");

        tab.click("select[aria-label='What happens'] option", "lose");
        tab.click("select[aria-label=Which] option", "us-east");
        tab.click("main button", "As well");
        tab.shows(".forecast", "Clusters lost or drained 2");
        tab.shows(".map footer", "1 Lost", "1 Drained");
        tab.photograph("what-if-drain");

        tab.click("button[aria-label='Leave out: drain region=eu-west']");
        tab.shows(".forecast", "Clusters lost 1");
        assertThat(demo.field("clusters/ams-1", "/status/cordons/0/draining")).isEmpty();
    }

    /** Where on the map the equator meets the prime meridian, and the pixels for a degree. */
    private record View(double x, double y, double scale) {}

    private View view() {
        String[] numbers = tab.find(".map .land").getDomAttribute("transform").split("[^-.\\d]+", -1);
        return new View(Double.parseDouble(numbers[1]), Double.parseDouble(numbers[2]), Double.parseDouble(numbers[3]));
    }

    private View wholeFleet() {
        tab.find(".marker");
        return view();
    }

    /** The point that stays still is so many pixels to the right of the middle. */
    private View zoomed(View view, double factor, int right) {
        Dimension size = tab.find(SURFACE).getSize();
        double x = size.width / 2.0 + right;
        double y = size.height / 2.0;
        return new View(x + (view.x - x) * factor, y + (view.y - y) * factor, view.scale * factor);
    }

    private void shows(View expected) {
        eventually(() -> {
            View view = view();
            assertThat(view.scale).isCloseTo(expected.scale, within(0.001));
            assertThat(view.x).isCloseTo(expected.x, within(1.0));
            assertThat(view.y).isCloseTo(expected.y, within(1.0));
        });
    }
}
