package dev.muster.provider.kubernetes.client;

import dev.muster.model.HostPort;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an API server is.
 *
 * @param prefix the path before {@code /api}, which gateways such as Rancher's have; else empty
 */
public record ServerAddress(boolean tls, HostPort place, String prefix) {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.[0-9]{1,3}){3}|::1");

    /** Throws {@link Unusable}. Without a scheme, it is HTTPS. */
    public static ServerAddress parse(@Nullable String address) {
        if (address == null || address.isBlank()) throw wrong("is missing");
        URI url;
        try {
            url = new URI(address.contains("://") ? address.strip() : "https://" + address.strip());
        } catch (URISyntaxException malformed) {
            throw wrong("is no URL");
        }
        boolean tls = "https".equalsIgnoreCase(url.getScheme());
        if (!tls && !"http".equalsIgnoreCase(url.getScheme())) throw wrong("does not begin with https://");
        if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65_535)
            throw wrong("has no valid host and port");
        if (url.getUserInfo() != null || url.getQuery() != null || url.getFragment() != null)
            throw wrong("has a user, a query or a fragment");
        String host = url.getHost().replaceAll("^\\[(.*)]$", "$1");
        if (!tls && !LOOPBACK.matcher(host).matches())
            throw wrong("begins with http://, which would send credentials in the clear");
        int usualPort = tls ? 443 : 80;
        return new ServerAddress(
                tls,
                new HostPort(host, url.getPort() < 0 ? usualPort : url.getPort()),
                url.getRawPath().replaceAll("/+$", ""));
    }

    private static Unusable wrong(String fault) {
        return new Unusable(
                "Its spec.address " + fault + ". Give the API server's URL, as in https://k8s.example.com:6443.");
    }

    @Override
    public String toString() {
        return (tls ? "https://" : "http://") + place + prefix;
    }
}
