package dev.muster.member;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.service.store.Database;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The key is rotated while one of three members is away. */
@Tag("backends")
class RotationIT {
    private static final String SECRET =
            "{apiVersion: muster/v1, kind: Secret, metadata: {name: db}, spec: {data: {password: one}}}";

    private final Database database = TestDatabase.create();
    private final int port = PartsIT.freePorts(6);

    @TempDir
    Path folder;

    @Test
    void theMembersStayOneControlPlaneAndOneWithoutTheKeyIsRefusedEvenAlone() throws IOException {
        for (String name : List.of("a", "b", "c")) {
            Files.writeString(Files.createDirectory(folder.resolve(name)).resolve("admin.token"), "7".repeat(64));
            Files.writeString(keys(name), "8".repeat(64));
        }
        try (var a = member("a");
                var b = member("b")) {
            awaitRoles(a, "Active", "Standby");
            boolean aLeads = a.api().list("members").get(0).get("role").asText().equals("Active");
            MusterProcess active = aLeads ? a : b;
            MusterProcess standby = aLeads ? b : a;
            standby.api().apply(SECRET).ok();

            JsonNode rotation =
                    standby.api().send("POST", "encryption-key/rotate", null).ok();
            assertThat(rotation.get("members")).map(JsonNode::asText).containsExactly("a", "b");
            assertThat(rotation.get("warnings").toString()).contains("Member c is away");
            assertThat(keys("a")).hasSameTextualContentAs(keys("b")).content().hasLineCount(2);

            active.kill();
            awaitRoles(standby, "Active");
            eventually(() -> assertUnchanged(standby));
            active.restart();
            awaitRoles(active, "Active", "Standby");
            assertUnchanged(active);
            assertThat(active.api().list("audit?outcome=Changed").toString())
                    .contains("rotateEncryptionKey", "127.0.0.1");
        }
        try (var c = member("c")) {
            assertThat(c.awaitExit()).isEqualTo(1);
            assertThat(c.output()).contains("this server's encryption.key does not have it");
            Files.copy(keys("a"), keys("c"), StandardCopyOption.REPLACE_EXISTING);
            c.restart();
            assertUnchanged(c);
        }
    }

    private static void assertUnchanged(MusterProcess member) {
        assertThat(member.api().apply(SECRET).ok().at("/items/0/result").asText())
                .isEqualToIgnoringCase("unchanged");
    }

    private static void awaitRoles(MusterProcess member, String... roles) {
        Api api = member.api();
        eventually(() -> assertThat(api.list("members"))
                .allMatch(each -> each.get("reaches").size() == roles.length - 1)
                .map(each -> each.get("role").asText())
                .containsExactlyInAnyOrder(roles));
    }

    private Path keys(String name) {
        return folder.resolve(name).resolve("encryption.key");
    }

    private MusterProcess member(String name) {
        var arguments = new ArrayList<>(List.of(
                "serve",
                "--clustered",
                "--parts",
                "rest,controller",
                "--http",
                "127.0.0.1:0",
                "--data",
                folder.resolve(name).toString()));
        for (String setting : List.of(
                "members.self=" + name,
                "database.url=" + TestDatabase.url(database),
                "members.all.a=127.0.0.1:" + port,
                "members.all.b=127.0.0.1:" + (port + 2),
                "members.all.c=127.0.0.1:" + (port + 4))) arguments.addAll(List.of("--set", setting));
        return MusterProcess.start(arguments.toArray(String[]::new));
    }
}
