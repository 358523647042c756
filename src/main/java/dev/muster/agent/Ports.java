package dev.muster.agent;

import dev.muster.model.Ref;
import dev.muster.model.Run;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Hands out this host's TCP ports, so that no instance passes its readiness check on another's. */
final class Ports {
    // Below the range of outgoing connections, one of which could take a port while its instance restarts.
    private static final int FIRST = 20_000;
    private static final int LAST = 32_767;
    private static final int ATTEMPTS = 200;

    private final Map<Integer, Ref> holders = new HashMap<>();
    private final Random random = new Random();

    /** A port of the host that is asked for. Without a number, any will do. */
    record Wish(String name, @Nullable Integer port) {
        static List<Wish> of(List<Run.Port> ports) {
            return ports.stream()
                    .map(port -> new Wish(port.name(), port.port()))
                    .toList();
        }
    }

    /** The ports that an instance had before the agent started. */
    void restore(Ref instance, Map<String, Integer> ports) {
        ports.values().forEach(port -> holders.putIfAbsent(port, instance));
    }

    /** A picked port is kept from the earlier run, unless another program has taken it. */
    Map<String, Integer> claim(Ref instance, List<Wish> ports, Map<String, Integer> earlier) throws IOException {
        var claimed = new HashMap<String, Integer>();
        for (Wish port : ports) {
            if (port.port() == null) continue;
            Optional<String> user = user(port.port(), instance);
            if (user.isPresent())
                throw new IOException(
                        "its port %d (%s) is in use by %s".formatted(port.port(), port.name(), user.get()));
            claimed.put(port.name(), port.port());
        }
        for (Wish port : ports) {
            if (port.port() != null) continue;
            Integer kept = earlier.get(port.name());
            claimed.put(port.name(), kept != null && user(kept, instance).isEmpty() ? kept : pick(claimed.values()));
        }
        release(instance);
        restore(instance, claimed);
        return claimed;
    }

    void release(Ref instance) {
        holders.values().removeIf(instance::equals);
    }

    private Integer pick(Collection<Integer> alsoTaken) throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int port = random.nextInt(FIRST, LAST + 1);
            if (!holders.containsKey(port) && !alsoTaken.contains(port) && !isBound(port)) return port;
        }
        throw new IOException("no free port was found from %d to %d".formatted(FIRST, LAST));
    }

    private Optional<String> user(int port, Ref asker) {
        Ref holder = holders.get(port);
        if (holder != null && !holder.equals(asker)) return Optional.of("instance " + holder.key());
        return isBound(port) ? Optional.of("another program") : Optional.empty();
    }

    private static boolean isBound(int port) {
        try (var socket = new Socket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(port));
            return false;
        } catch (IOException refused) {
            // The program may have a right to low ports that the agent lacks.
            return port >= 1024 || String.valueOf(refused.getMessage()).contains("in use");
        }
    }
}
