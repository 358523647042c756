package dev.muster.server;

import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.model.TlsSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who can reach a port, and so whether it has TLS, and under which names. Its methods block. */
public final class Exposure {
    private static final Logger LOG = LoggerFactory.getLogger(Exposure.class);

    private Exposure() {}

    /** A name that is unknown is not. Listening there fails, and says so. */
    public static boolean isLoopback(HostPort address) {
        try {
            return Stream.of(InetAddress.getAllByName(address.host())).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException unknown) {
            return false;
        }
    }

    static boolean hasTls(TlsSettings settings, @Nullable HostPort address) {
        return address != null
                && switch (settings.mode()) {
                    case ALWAYS -> true;
                    case NEVER -> false;
                    case AUTO -> settings.certificate() != null || !isLoopback(address);
                };
    }

    static void warnIfPlain(TlsSettings settings, HostPort address) {
        if (settings.mode() == TlsSettings.Mode.NEVER && !isLoopback(address))
            LOG.warn(
                    "Other machines can reach {}, and TLS is off. Tokens and secrets cross the network as they are.",
                    address);
    }

    /** All by which a client may have dialled this process. */
    static Set<String> names(Settings settings) {
        var names = new LinkedHashSet<>(List.of("localhost", "127.0.0.1", "::1"));
        names.addAll(settings.tls().names());
        String self = settings.members().self();
        Stream.of(
                        settings.http().address(),
                        settings.grpc().address(),
                        settings.bridge().address(),
                        self == null ? null : settings.members().all().get(self))
                .filter(Objects::nonNull)
                .forEach(address ->
                        names.addAll(isEverywhere(address) ? addressesOfThisMachine() : List.of(address.host())));
        names.add(hostName());
        if (settings.metadata().url() != null)
            names.add(hostOf(settings.metadata().url()));
        names.removeIf(name -> !TlsSettings.isName(name));
        return names;
    }

    /** Where other machines are most likely to reach what listens there. */
    static HostPort advertised(Settings settings, HostPort listening) {
        if (!isEverywhere(listening)) return listening;
        String host = Stream.concat(
                        settings.tls().names().stream().filter(name -> !name.startsWith("*")),
                        addressesOfThisMachine().stream().filter(address -> !address.contains(":")))
                .findFirst()
                .orElse("127.0.0.1");
        return new HostPort(host, listening.port());
    }

    /** Where this machine reaches what listens there. */
    static HostPort reachable(HostPort listening) {
        if (!isEverywhere(listening)) return listening;
        return new HostPort(listening.host().equals("::") ? "::1" : "127.0.0.1", listening.port());
    }

    static boolean isEverywhere(HostPort address) {
        return Set.of("0.0.0.0", "::").contains(address.host());
    }

    private static List<String> addressesOfThisMachine() {
        try {
            return NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                    .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
                    .toList();
        } catch (IOException unlisted) {
            LOG.warn("Cannot list this machine's addresses ({}). Name them in tls.names.", unlisted.getMessage());
            return List.of();
        }
    }

    /** The kernel's word, because the JDK's needs a name look-up. */
    private static String hostName() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
        } catch (IOException notLinux) {
            return "localhost";
        }
    }

    private static String hostOf(String url) {
        try {
            return Objects.requireNonNullElse(URI.create(url).getHost(), "").replaceAll("[\\[\\]]", "");
        } catch (IllegalArgumentException malformed) {
            return "";
        }
    }
}
