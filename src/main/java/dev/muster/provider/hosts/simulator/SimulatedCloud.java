package dev.muster.provider.hosts.simulator;

import dev.muster.model.AlwaysShown;
import dev.muster.model.Default;
import dev.muster.model.FakeSpec;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Machines and addresses in memory. Like a real cloud, it checks no keys and lists late. Any thread may call. */
public final class SimulatedCloud {
    public enum Verb {
        LIST,
        CREATE,
        DELETE,
        RESERVE,
        ATTACH,
        RELEASE
    }

    /**
     * What is asked of it.
     *
     * @param id of the machine or address that it is about
     * @param target the machine that an address is to lead to; none detaches it
     */
    public record Order(
            Verb verb,
            @Nullable MachineMark mark,
            @Default("") String name,
            @Default("") String id,
            @Nullable String target,
            @Default("{}") FakeSpec fake) {}

    /** All that an observer sees: also what is not listed yet, and how many machines were ever made. */
    public record Truth(
            @AlwaysShown List<Machine> machines,
            @AlwaysShown List<PublicAddress> addresses,
            long made) {}

    private record Built(Machine machine, Instant listedAt, Instant doneAt) {}

    private final InstantSource clock;
    private final Map<String, Built> machines = new LinkedHashMap<>();
    private final Map<String, PublicAddress> addresses = new LinkedHashMap<>();
    private long made;
    private long reserved;

    public SimulatedCloud(InstantSource clock) {
        this.clock = clock;
    }

    /** Only a listing gives anything. */
    public synchronized Holdings take(Order order) {
        switch (order.verb()) {
            case CREATE -> create(order);
            case DELETE -> {
                machines.remove(order.id());
                addresses.replaceAll(
                        (id, address) -> order.id().equals(address.machineId()) ? leading(address, null) : address);
            }
            case RESERVE -> {
                String id = "address-" + ++reserved;
                addresses.put(
                        id, new PublicAddress(id, loopback(20, reserved), Objects.requireNonNull(order.mark()), null));
            }
            case ATTACH -> addresses.computeIfPresent(order.id(), (id, address) -> leading(address, order.target()));
            case RELEASE -> addresses.remove(order.id());
            case LIST -> {
                Instant now = clock.instant();
                return new Holdings(
                        machines.values().stream()
                                .filter(built -> !built.listedAt().isAfter(now))
                                .map(this::shown)
                                .toList(),
                        List.copyOf(addresses.values()));
            }
        }
        return Holdings.NONE;
    }

    public synchronized Truth truth() {
        return new Truth(machines.values().stream().map(this::shown).toList(), List.copyOf(addresses.values()), made);
    }

    /** It is listed after half of the start delay, and runs or has failed after all of it. */
    private void create(Order order) {
        String id = "machine-" + ++made;
        FakeSpec fake = order.fake();
        var machine = new Machine(
                id,
                order.name(),
                Objects.requireNonNull(order.mark()),
                fake.failStarts() ? Machine.State.FAILED : Machine.State.RUNNING,
                loopback(10, made),
                fake.failStarts() ? "The simulated cloud has no host for it." : "");
        machines.put(
                id,
                new Built(
                        machine,
                        clock.instant().plus(fake.startDelay().dividedBy(2)),
                        clock.instant().plus(fake.startDelay())));
    }

    private Machine shown(Built built) {
        Machine machine = built.machine();
        return built.doneAt().isAfter(clock.instant())
                ? new Machine(machine.id(), machine.name(), machine.mark(), Machine.State.BUILDING, null, "")
                : machine;
    }

    private static PublicAddress leading(PublicAddress address, @Nullable String machine) {
        return new PublicAddress(address.id(), address.ip(), address.mark(), machine);
    }

    private static String loopback(int range, long number) {
        return "127.%d.%d.%d".formatted(range, number / 256 % 256, number % 256);
    }
}
