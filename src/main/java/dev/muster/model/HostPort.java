package dev.muster.model;

/** A place to listen on or to dial. Written {@code HOST:PORT}, with an IPv6 address in brackets. */
public record HostPort(String host, int port) {
    public HostPort {
        Require.that(!host.isBlank(), "", "must be HOST:PORT, but has no host");
        Require.that(port >= 0 && port <= 65_535, "", "must be HOST:PORT with a port from 0 to 65535, but has " + port);
    }

    public static HostPort parse(String text) {
        int colon = text.lastIndexOf(':');
        Require.that(
                colon >= 0 && text.substring(colon + 1).matches("[0-9]{1,5}"),
                "",
                "must be HOST:PORT, was \"" + text + "\"");
        return new HostPort(
                text.substring(0, colon).replaceAll("^\\[(.*)]$", "$1"), Integer.parseInt(text.substring(colon + 1)));
    }

    /** As in a URL. Vert.x's HTTP client refuses an IPv6 address without its brackets. */
    public String bracketedHost() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    @Override
    public String toString() {
        return bracketedHost() + ":" + port;
    }
}
