package dev.muster.cli.client;

import static dev.muster.server.DataDirectory.ADDRESS_FILE;
import static dev.muster.server.DataDirectory.TOKEN_FILE;

import dev.muster.rpc.pki.Trust;
import dev.muster.server.DataDirectory;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whom to call, and with which token.
 *
 * @param url without a slash at its end
 * @param origin where the token came from, for messages
 * @param trust for a server with TLS
 */
public record Server(
        String url, String token, String origin, @Nullable Trust trust) {
    public Server(String url, String token, String origin) {
        this(url, token, origin, null);
    }

    /** An address without a scheme has TLS if an authority is given, or if it is that of the local server and that has. */
    public static Server locate(
            @Nullable String givenUrl, @Nullable String givenToken, @Nullable String givenCa, Path data) {
        boolean secure = givenUrl != null
                && !givenUrl.contains("://")
                && (givenCa != null
                        || announced(data)
                                .filter(("https://" + givenUrl)::equals)
                                .isPresent());
        Server server = locate(secure ? "https://" + givenUrl : givenUrl, givenToken, data);
        return server.url().startsWith("https://")
                ? new Server(server.url(), server.token(), server.origin(), trust(givenCa, data))
                : server;
    }

    /** Without a given one: the local server's, and those that the JDK knows. */
    private static Trust trust(@Nullable String given, Path data) {
        try {
            if (given != null) return Trust.read(given);
            var local = new ArrayList<X509Certificate>();
            for (String name : List.of(DataDirectory.AUTHORITY_FILE, DataDirectory.CERTIFICATE_FILE)) {
                if (Files.isReadable(data.resolve(name)))
                    local.addAll(Trust.read(data.resolve(name).toString()).certificates());
            }
            return new Trust(List.of(), local, true);
        } catch (CertificateException unusable) {
            throw new WrongUsage("--ca or MUSTER_CA " + unusable.getMessage() + ".");
        }
    }

    /** Another user's data directory is no obstacle to a command that names its server. */
    private static Optional<String> announced(Path data) {
        return Files.isReadable(data.resolve(ADDRESS_FILE)) ? read(data, ADDRESS_FILE) : Optional.empty();
    }

    /** Fills in what is not given from the data directory, whose token goes only to the server that it names. */
    public static Server locate(@Nullable String givenUrl, @Nullable String givenToken, Path data) {
        String url = normalize(
                givenUrl != null
                        ? givenUrl
                        : read(data, ADDRESS_FILE)
                                .orElseThrow(
                                        () -> new Failure(
                                                "No server is named, and none is running with the data directory "
                                                        + data + ".",
                                                "Start one with `muster serve --demo`, or name one with --server and --token, or with --data.")));
        if (givenToken != null) return new Server(url, checked(givenToken, "The token"), "--token or MUSTER_TOKEN");
        if (givenUrl != null
                && read(data, ADDRESS_FILE)
                        .map(Server::normalize)
                        .filter(url::equals)
                        .isEmpty())
            throw new Failure(
                    "No token is given for " + url + ".",
                    "Pass --token or set MUSTER_TOKEN. A server keeps its first token in admin.token in its data directory.");
        Path file = data.resolve(TOKEN_FILE);
        String token = read(data, TOKEN_FILE)
                .orElseThrow(() -> new Failure(file + " is missing or empty.", "Pass --token or set MUSTER_TOKEN."));
        return new Server(url, checked(token, "The token in " + file), file.toString());
    }

    /** A refusal must not quote the token, as the HTTP client's would. */
    private static String checked(String token, String subject) {
        String bare = token.strip();
        if (bare.isEmpty() || !bare.chars().allMatch(letter -> letter > ' ' && letter < 127))
            throw new WrongUsage(subject + " must be one word of visible ASCII characters.");
        return bare;
    }

    private static String normalize(String address) {
        var wrong =
                new WrongUsage("The server must be http://HOST:PORT or https://HOST:PORT, was \"" + address + "\".");
        try {
            var uri = new URI(address.contains("://") ? address : "http://" + address);
            if (uri.getRawUserInfo() != null)
                throw new WrongUsage("The server's address must hold no user or password: pass --token.");
            if (!Set.of("http", "https").contains(Objects.toString(uri.getScheme(), ""))
                    || uri.getHost() == null
                    || uri.getPort() > 65_535
                    || uri.getRawQuery() != null
                    || uri.getRawFragment() != null) throw wrong;
            return uri.toString().replaceAll("/+$", "");
        } catch (URISyntaxException malformed) {
            throw wrong;
        }
    }

    private static Optional<String> read(Path data, String name) {
        Path file = data.resolve(name);
        try {
            return Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException unreadable) {
            String cause = unreadable instanceof AccessDeniedException ? "permission denied" : unreadable.getMessage();
            throw new Failure(
                    "Cannot read " + file + ": " + cause + ".",
                    "Run as the user who runs the server, or pass --server and --token.");
        }
    }

    @Override
    public String toString() {
        return url;
    }
}
