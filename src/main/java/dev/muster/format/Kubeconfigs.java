package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Confidential;
import dev.muster.model.HostPort;
import java.util.Base64;
import java.util.List;

/** Writes the file with which kubectl reaches one cluster. */
public final class Kubeconfigs {
    private record Config(
            String apiVersion,
            String kind,
            List<NamedCluster> clusters,
            List<NamedUser> users,
            List<NamedContext> contexts,
            @Written("current-context") String currentContext) {}

    private record NamedCluster(String name, Server cluster) {}

    private record Server(
            String server,
            @Written("certificate-authority-data") String authority) {}

    private record NamedUser(String name, User user) {}

    private record User(String token) {}

    private record NamedContext(String name, Context context) {}

    private record Context(String cluster, String user) {}

    private Kubeconfigs() {}

    /** The text holds the token. The authority is PEM. */
    public static String write(String name, HostPort endpoint, String authority, Confidential token) {
        String user = name + "-admin";
        var server = new Server("https://" + endpoint, Base64.getEncoder().encodeToString(authority.getBytes(UTF_8)));
        return Yaml.fromJson(Json.show(new Config(
                "v1",
                "Config",
                List.of(new NamedCluster(name, server)),
                List.of(new NamedUser(user, new User(token.text()))),
                List.of(new NamedContext(name, new Context(name, user))),
                name)));
    }
}
