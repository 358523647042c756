package dev.muster.model;

/** Where one port of an instance listens. */
public record Endpoint(String name, String host, int port) {
    public Endpoint {
        Require.notBlank("host", host);
        Require.between("port", port, 1, 65_535);
    }
}
