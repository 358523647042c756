package dev.muster.cli.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PartFollowerTest {
    private static final Target SHOP = new Target(Kind.APPLICATION, "default", "shop");

    private final List<String> lines = new ArrayList<>();
    private final PartFollower follower = new PartFollower(line -> lines.add(line.replace("application/shop: ", "")));

    @Test
    void eachChangeIsToldOnceAndADeletionLastFirst() {
        follower.saw(SHOP, shop(false, "Starting", "Waiting"), false);
        follower.saw(SHOP, shop(false, "Starting", "Waiting"), false);
        follower.saw(SHOP, shop(false, "Active", "Waiting"), false);
        follower.goneAllBut(Set.of());
        follower.saw(SHOP, shop(true, "Terminating", "Terminated"), false);
        follower.goneAllBut(Set.of());
        follower.goneAllBut(Set.of());

        assertThat(lines)
                .containsExactly(
                        "db is Starting",
                        "api is Waiting",
                        "db is Active",
                        "api is Terminated",
                        "db is Terminating",
                        "db is Terminated");
    }

    private static Document shop(boolean deleting, String db, String api) {
        return Document.parse("""
                {"status": {"deleting": %s, "parts": [{"id": "db", "kind": "Component", "phase": "%s"}, {"id": "api", "kind": "Component", "phase": "%s"}]}}
                """.formatted(deleting, db, api)).orElseThrow();
    }
}
