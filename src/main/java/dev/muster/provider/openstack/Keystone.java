package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.CloudLogins;
import dev.muster.model.Confidential;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Signs in to one project. */
final class Keystone {
    private static final Duration UNTOLD_LIFE = Duration.ofMinutes(10);

    private final Vertx vertx;
    private final CloudHttp http;
    private final CloudLogins.OpenStack login;
    private final @Nullable String projectId;

    /** @param use how long to use it, which is less than it is valid */
    record Token(Confidential text, String projectId, Catalog catalog, Duration use) {}

    /** A project that is given takes the place of the login's. */
    Keystone(Vertx vertx, CloudHttp http, CloudLogins.OpenStack login, @Nullable String projectId) {
        this.vertx = vertx;
        this.http = http;
        this.login = login;
        this.projectId = projectId != null ? projectId : login.projectId();
    }

    Future<Token> signIn() {
        return Future.succeededFuture()
                .compose(now -> issue(project()))
                .compose(first -> first.part("token").has("project")
                        ? Future.succeededFuture(first)
                        : onlyProject(first).compose(id -> issue(JsonObject.of("id", id))))
                .map(this::token);
    }

    /** An application credential has its project, and Keystone refuses to be told one. */
    private @Nullable JsonObject project() {
        if (login.isApplication()) return null;
        if (projectId != null) return JsonObject.of("id", projectId);
        if (login.projectName() == null) return null;
        return JsonObject.of(
                "name",
                login.projectName(),
                "domain",
                domain(login.projectDomainId(), login.projectDomainName(), userDomain()));
    }

    private Future<Answer> issue(@Nullable JsonObject project) {
        Confidential secret = login.isApplication() ? login.applicationCredentialSecret() : login.password();
        if (secret == null)
            throw new CloudFault(
                    CloudFault.Sort.DENIED, "The ProviderConfig has no password and no applicationCredentialSecret.");
        var auth = JsonObject.of("identity", identity(secret.text()));
        if (project != null) auth.put("scope", JsonObject.of("project", project));
        return http.send(
                        HttpMethod.POST,
                        url("/auth/tokens"),
                        Map.of("Content-Type", "application/json", "Accept", "application/json"),
                        JsonObject.of("auth", auth).toBuffer())
                .compose(reply -> Answer.read(vertx, Service.KEYSTONE, reply.without(secret)))
                .map(this::accepted);
    }

    private Answer accepted(Answer answer) {
        // A complaint about the request's form repeats the request, so none of it is shown.
        if (answer.status() == Answer.BAD_REQUEST)
            throw new CloudFault(
                    CloudFault.Sort.DENIED,
                    "Keystone finds the credentials malformed. Check the fields of the ProviderConfig, and whether authUrl needs https.");
        if (answer.status() == Answer.UNAUTHORIZED)
            throw new CloudFault(
                    CloudFault.Sort.DENIED,
                    "Keystone refuses the credentials: %s Check the %s."
                            .formatted(
                                    answer.words(),
                                    login.isApplication()
                                            ? "application credential"
                                            : "user, the password, the project and their domains"));
        if (answer.status() == Answer.NOT_FOUND)
            throw new CloudFault(
                    CloudFault.Sort.DENIED,
                    "Keystone answered 404 at %s: %s Check authUrl%s."
                            .formatted(
                                    url("/auth/tokens"),
                                    answer.words(),
                                    login.isApplication() ? " and the application credential" : ""));
        return answer.ok();
    }

    private JsonObject identity(String secret) {
        JsonObject user = login.userId() != null
                ? JsonObject.of("id", login.userId())
                : JsonObject.of("name", login.username(), "domain", userDomain());
        if (!login.isApplication())
            return JsonObject.of(
                    "methods",
                    JsonArray.of("password"),
                    "password",
                    JsonObject.of("user", user.put("password", secret)));
        JsonObject credential = login.applicationCredentialId() != null
                ? JsonObject.of("id", login.applicationCredentialId())
                : JsonObject.of("name", login.applicationCredentialName(), "user", user);
        return JsonObject.of(
                "methods",
                JsonArray.of("application_credential"),
                "application_credential",
                credential.put("secret", secret));
    }

    private JsonObject userDomain() {
        return domain(login.userDomainId(), login.userDomainName(), JsonObject.of("id", "default"));
    }

    private static JsonObject domain(@Nullable String id, @Nullable String name, JsonObject otherwise) {
        if (id != null) return JsonObject.of("id", id);
        return name != null ? JsonObject.of("name", name) : otherwise;
    }

    private Future<String> onlyProject(Answer unscoped) {
        return http.send(
                        HttpMethod.GET,
                        url("/auth/projects"),
                        Map.of("X-Auth-Token", text(unscoped), "Accept", "application/json"),
                        null)
                .compose(reply -> Answer.read(vertx, Service.KEYSTONE, reply))
                .map(answer -> {
                    List<Named> projects = answer.part("projects")
                            .valueStream()
                            .filter(project -> project.path("enabled").asBoolean(true))
                            .map(Named::of)
                            .toList();
                    if (projects.size() == 1) return projects.get(0).id();
                    throw new CloudFault(
                            CloudFault.Sort.DENIED,
                            projects.isEmpty()
                                    ? "The user is a member of no project. Ask the cloud's administrator for one."
                                    : "The user has several projects. Set projectName in the ProviderConfig to one of: %s."
                                            .formatted(Named.names(projects)));
                });
    }

    private Token token(Answer answer) {
        JsonNode token = answer.part("token");
        String project = token.path("project").path("id").asText();
        if (login.isApplication() && projectId != null && !projectId.equals(project))
            throw new CloudFault(
                    CloudFault.Sort.DENIED,
                    "The application credential is for project %s, not %s. Leave projectId out, or make a credential in that project."
                            .formatted(project, projectId));
        return new Token(
                new Confidential(text(answer)),
                project,
                Catalog.of(token.path("catalog"), login),
                life(token).multipliedBy(3).dividedBy(4));
    }

    /** By Keystone's clock alone, which may differ from ours. */
    private static Duration life(JsonNode token) {
        try {
            return Duration.between(
                    OffsetDateTime.parse(token.path("issued_at").asText()),
                    OffsetDateTime.parse(token.path("expires_at").asText()));
        } catch (DateTimeParseException untold) {
            return UNTOLD_LIFE;
        }
    }

    private static String text(Answer answer) {
        String token = answer.reply().headers().get("X-Subject-Token");
        if (token == null)
            throw new CloudFault(CloudFault.Sort.DENIED, "Keystone's answer has no token. Check authUrl.");
        return token;
    }

    private URI url(String path) {
        return URI.create(Service.KEYSTONE.root(login.authUrl()) + path);
    }
}
