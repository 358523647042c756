package dev.muster.testing;

import dev.muster.format.SettingsReader;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;

/** For tests of {@code dial.loopbackOnly}: an address that it refuses, but that leads to 127.0.0.1 should the guard be broken. */
public final class Loopback {
    private static final String DISGUISE = "::ffff:7f00:1";
    public static final String REFUSAL = DISGUISE + " is not dialled, because the setting dial.loopbackOnly is on.";

    public static final Settings.Dial ONLY =
            SettingsReader.with("dial.loopbackOnly=true").dial();

    private Loopback() {}

    public static HostPort inDisguise(int port) {
        return new HostPort(DISGUISE, port);
    }
}
