package dev.muster.provider.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** The administrator of the real services, with a client that shares no code with Muster. Single quotes in JSON stand for double ones. */
final class Operator {
    private static final Path SCRIPT = Path.of("scripts/backends/openstack").toAbsolutePath();
    /** Not under a home folder, which PostgreSQL's user may not enter. */
    private static final String FOLDER = "/tmp/muster-openstack";

    private final Map<String, String> facts;
    private final Api keystone;
    private final Api nova;
    private final Api neutron;
    private final String token;

    private Operator(Map<String, String> facts) {
        this.facts = facts;
        int port = URI.create(fact("OS_AUTH_URL")).getPort();
        keystone = new Api("http://127.0.0.1:" + port + "/v3", "");
        neutron = new Api("http://127.0.0.1:" + (port + 3) + "/v2.0", "");
        nova = new Api("http://127.0.0.1:" + (port + 4) + "/v2.1", "");
        token = signIn(
                        fact("OPENSTACK_ADMIN_USERNAME"),
                        fact("OPENSTACK_ADMIN_PASSWORD"),
                        fact("OPENSTACK_ADMIN_PROJECT_NAME"))
                .headers()
                .firstValue("X-Subject-Token")
                .orElseThrow();
    }

    /** Afresh, whatever an earlier run has left. */
    static Operator start() throws IOException, InterruptedException {
        stop();
        return new Operator(script("up")
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }

    static void stop() throws IOException, InterruptedException {
        script("down");
    }

    /** One of the values that the script prints. */
    String fact(String name) {
        return facts.get(name);
    }

    JsonNode nova(String method, String path, String json) {
        return call(nova, token, method, path, json);
    }

    JsonNode neutron(String method, String path, String json) {
        return call(neutron, token, method, path, json);
    }

    /** Made by the member, for the member's project. */
    JsonNode applicationCredential(String name) {
        Api.Answer member = signIn(fact("OS_USERNAME"), fact("OS_PASSWORD"), fact("OS_PROJECT_NAME"));
        return call(
                        keystone,
                        member.headers().firstValue("X-Subject-Token").orElseThrow(),
                        "POST",
                        "/users/" + member.ok().at("/token/user/id").asText() + "/application_credentials",
                        "{'application_credential': {'name': '%s'}}".formatted(name))
                .get("application_credential");
    }

    private Api.Answer signIn(String user, String password, String project) {
        return keystone.post("/auth/tokens", """
                {"auth": {"identity": {"methods": ["password"], "password": {"user": {"name": "%s", "domain": {"id": "default"}, "password": "%s"}}},
                 "scope": {"project": {"name": "%s", "domain": {"id": "default"}}}}}""".formatted(user, password, project));
    }

    private static JsonNode call(Api service, String token, String method, String path, String json) {
        return service.send(
                        method,
                        path,
                        json == null ? null : json.replace('\'', '"'),
                        "X-Auth-Token",
                        token,
                        "Content-Type",
                        "application/json",
                        "OpenStack-API-Version",
                        "compute 2.53")
                .ok();
    }

    private static String script(String verb) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(SCRIPT.toString(), verb, FOLDER)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.replaceAll("(?m)^(?![A-Z_]+=).*\n", "");
    }
}
