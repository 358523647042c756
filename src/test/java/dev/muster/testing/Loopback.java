package dev.muster.testing;

import dev.muster.model.HostPort;

/** For tests of {@code dial.loopbackOnly}: an address that it refuses, but that leads to 127.0.0.1 should the guard be broken. */
public final class Loopback {
    private static final String DISGUISE = "::ffff:7f00:1";
    public static final String REFUSAL = DISGUISE + " is not dialled, because the setting dial.loopbackOnly is on.";

    private Loopback() {}

    public static HostPort inDisguise(int port) {
        return new HostPort(DISGUISE, port);
    }
}
