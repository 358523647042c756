package dev.muster.provider.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.provider.kubernetes.Programs;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A VM's user data, as cloud-init's own parser and a real shell read them. */
@Tag("backends")
class GuestUserDataTest {
    private static final String AWKWARD = "it's \"$(echo no)\" `echo no` \\n %s \u00e9\n--=_muster_=--\n";
    private static final String FILE = "a b/it's $(echo no) %s.txt";

    @TempDir
    Path root;

    @Test
    void theWorkloadsOwnPartKeepsItsTextAndItsType() throws IOException {
        Map<String, String> types = Map.of(
                "#cloud-config\n# caf\u00e9\nruncmd: [date]\n",
                "text/cloud-config",
                "#!/bin/sh\n# " + AWKWARD,
                "text/x-shellscript");
        for (Map.Entry<String, String> own : types.entrySet()) {
            JsonNode parts = parts(own.getKey());

            assertThat(parts)
                    .extracting(part -> part.path(0).asText())
                    .containsExactly("text/cloud-boothook", own.getValue());
            assertThat(parts.at("/1/1").asText()).isEqualTo(own.getKey());
        }
    }

    @Test
    void theBoothookWritesVariablesAndFilesAsTheyWereGiven() throws IOException {
        String hook = parts(null).at("/0/1").asText().replaceAll("'/(etc|var/lib)/muster/", "'" + root + "/$1/muster/");
        assertThat(hook.replace("'" + root, ""))
                .as("Every path is in the test's folder")
                .doesNotContain(" '/");

        Programs.run(Map.of(), hook, "sh");

        Path variables = root.resolve("etc/muster/environment");
        assertThat(Programs.run(Map.of(), ". \"$1\"; printf %s \"$WORDS$PORT_HTTP\"", "sh", "-s", variables.toString()))
                .isEqualTo(AWKWARD + "20000");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(variables)))
                .isEqualTo("rw-------");
        assertThat(Files.readString(root.resolve("var/lib/muster").resolve(FILE)))
                .isEqualTo(AWKWARD);
    }

    /** The type and the text of each. */
    private JsonNode parts(String own) throws IOException {
        JsonObject run = JsonObject.of(
                "vm",
                JsonObject.of("image", "debian", "userData", own),
                "env",
                // As on a host, the port that Muster gives outranks a variable of the same name.
                List.of(Map.of("name", "WORDS", "value", AWKWARD), Map.of("name", "PORT_HTTP", "value", "1")),
                "ports",
                List.of(Map.of("name", "http")),
                "files",
                List.of(Map.of("path", FILE, "content", AWKWARD)));
        var assignment = new Assignment(
                new Berth(new Ref("default", "vm-0", "uid"), null),
                "vm",
                0,
                Json.read(run.encode(), Run.class),
                Resources.NONE);
        return new ObjectMapper()
                .readTree(Programs.run(
                        Map.of(),
                        new Guest(assignment).userData().text(),
                        "scripts/backends/cloud-init",
                        "python",
                        "-c",
                        """
                import json, sys
                from cloudinit import helpers, user_data, util
                message = user_data.UserDataProcessor(helpers.Paths({"cloud_dir": sys.argv[1]})).process(sys.stdin.buffer.read())
                parts = [part for part in message.walk() if not user_data.is_skippable(part)]
                print(json.dumps([[part.get_content_type(), util.fully_decoded_payload(part)] for part in parts]))
                """,
                        root.toString()));
    }
}
