package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.header;
import static dev.muster.service.rest.SharedServer.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("backends")
class ConsoleFilesIT {
    @RegisterExtension
    final SharedServer api = new SharedServer();

    @Test
    void filesNeedNoTokenAndComeWithThePolicyAndATag() {
        var anyone = new Api(api.process().url(), "none");
        for (String path : List.of("/", "/console/main.js", "/console/map/map.css")) {
            Api.Answer file = anyone.get(path);
            assertThat(file.status()).as(path).isEqualTo(200);
            assertThat(header(file, "Content-Security-Policy"))
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(header(file, "Cache-Control")).isEqualTo("no-cache");
            String tags = "\"older\", W/" + header(file, "ETag");
            assertThat(anyone.send("GET", path, null, "If-None-Match", tags).status())
                    .isEqualTo(304);
            assertThat(anyone.send("GET", path, null, "If-None-Match", "\"older\"")
                            .body())
                    .isEqualTo(file.body());
        }
    }

    @Test
    void nothingElseOfTheJarIsServed() {
        for (String path :
                List.of("missing.js", "map", "..%2Fapi-page%2Fstart.js", "..%2Fapi-page/start.js", "main.js%00.css"))
            refused(api.get("/console/" + path), 404, "NotFound");
        refused(api.send("POST", "/", ""), 405, "MethodNotAllowed");
    }
}
