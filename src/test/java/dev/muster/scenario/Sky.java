package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.provisioning.Task;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A cloud as it really is. It checks no keys, lists late, and knows nothing of what Muster believes. */
final class Sky {
    record Vm(Machine machine, Instant listedAt) {}

    final Map<String, Vm> machines = new LinkedHashMap<>();
    final Map<String, PublicAddress> addresses = new LinkedHashMap<>();
    final List<Instant> creations = new ArrayList<>();
    Duration lag = Duration.ofSeconds(10);
    boolean publicAddresses = true;
    boolean listingFails;
    boolean outOfHosts;
    String obstacle;
    /** What the caller is told. An unknown outcome has taken effect. */
    Function<Task, Task.Result> answers = task -> Task.Result.DONE;

    private int made;

    Holdings list(Instant now) {
        return new Holdings(
                machines.values().stream()
                        .filter(vm -> !vm.listedAt().isAfter(now))
                        .map(Vm::machine)
                        .toList(),
                List.copyOf(addresses.values()));
    }

    Task.Result perform(Task task, String owner, Instant now) {
        Task.Result result = answers.apply(task);
        if (result == Task.Result.REFUSED || result == Task.Result.POSTPONED) return result;
        if (task instanceof Task.Create create) add(new MachineMark("here", owner, create.uid(), Resources.NONE), now);
        if (task instanceof Task.Delete delete) destroy(delete.machine().id());
        if (task instanceof Task.Reserve reserve) {
            String id = "ip-" + ++made;
            addresses.put(
                    id,
                    new PublicAddress(
                            id,
                            "127.20.0." + made,
                            new MachineMark("here", owner, reserve.uid(), Resources.NONE),
                            null));
        }
        if (task instanceof Task.Attach attach) {
            assertThat(addresses.values())
                    .as("a second address")
                    .noneMatch(address -> attach.machine().id().equals(address.machineId()));
            lead(attach.address(), attach.machine().id());
        }
        if (task instanceof Task.Detach detach) lead(detach.address(), null);
        if (task instanceof Task.Release release)
            addresses.remove(release.address().id());
        return result;
    }

    void add(MachineMark mark, Instant now) {
        String id = "vm-" + ++made;
        creations.add(now);
        machines.put(
                id,
                new Vm(
                        new Machine(
                                id,
                                id,
                                mark,
                                outOfHosts ? Machine.State.FAILED : Machine.State.RUNNING,
                                "127.10.0." + made,
                                outOfHosts ? "No valid host was found." : ""),
                        now.plus(lag)));
    }

    void destroy(String id) {
        machines.remove(id);
        List.copyOf(addresses.values()).stream()
                .filter(address -> id.equals(address.machineId()))
                .forEach(address -> lead(address, null));
    }

    private void lead(PublicAddress address, String machine) {
        addresses.put(address.id(), new PublicAddress(address.id(), address.ip(), address.mark(), machine));
    }
}
