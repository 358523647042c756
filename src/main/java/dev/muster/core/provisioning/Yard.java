package dev.muster.core.provisioning;

import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.PublicAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The machines and addresses of one owner, and the calls that make them as they are wanted.
 *
 * <p>Clouds check no keys and list late. So nothing is made while an earlier call may have made it, nothing counts as gone while it
 * may yet appear, and duplicates are deleted. What it was told nothing of is left alone.
 */
public final class Yard {
    private static final int MOST_IN_FLIGHT = 8;
    private static final int MOST_REMEMBERED = 10_000;

    private final Duration settle;
    private final Map<String, Lot> machines = new LinkedHashMap<>();
    private final Map<String, Lot> addresses = new LinkedHashMap<>();
    private final Map<Task, Lot> inFlight = new HashMap<>();
    private final Map<String, Standing> ended = new LinkedHashMap<>();
    private final Map<String, Instant> inherited = new HashMap<>();
    private Inventory listing = Inventory.EMPTY;
    /** A cloud that throttles one call would throttle the next machine's too. */
    private Instant pausedUntil = Instant.MIN;

    private long moment;
    private boolean clearing;
    private long listedAt = -1;

    /** Takes the longest that the cloud needs to list what it has made. */
    public Yard(Duration settle) {
        this.settle = settle;
    }

    /** Somebody else may have asked for the machine or address with this uid until now. */
    public void inherit(String uid, Instant now) {
        if (!machines.containsKey(uid) && !addresses.containsKey(uid) && !ended.containsKey(uid))
            inherited.put(uid, now.plus(settle));
    }

    /**
     * One that has ended stays so.
     *
     * @param made the id of its machine, if that has been in service
     * @param persistent whether to go on trying when the cloud refuses it
     */
    public void want(String uid, @Nullable String address, @Nullable String made, boolean persistent) {
        if (ended.containsKey(uid)) return;
        Lot lot = lot(machines, uid);
        if (!lot.wanted) return;
        if (made != null) {
            lot.made = true;
            lot.kept = made;
        }
        lot.persistent = persistent;
        lot.address = address;
        if (address != null) lot(addresses, address);
    }

    /** Reserves it before any machine needs it. */
    void wantAddress(String uid) {
        lot(addresses, uid).persistent = true;
    }

    /** With the address of the same uid. */
    public void drop(String uid) {
        if (ended.containsKey(uid) && !listing.machines().containsKey(uid)) return;
        lot(machines, uid).wanted = false;
        if (addresses.containsKey(uid) || listing.addresses().containsKey(uid)) dropAddress(uid);
    }

    void dropAddress(String uid) {
        lot(addresses, uid).wanted = false;
    }

    /** From now on all is removed, whether it is known or only listed. */
    public void clear() {
        clearing = true;
        dropAll();
    }

    boolean isClearing() {
        return clearing;
    }

    private void dropAll() {
        listing.machines().keySet().forEach(uid -> lot(machines, uid));
        listing.addresses().keySet().forEach(uid -> lot(addresses, uid));
        lots().forEach(lot -> lot.wanted = false);
    }

    /** Whether there is a call that only a new listing can follow up. */
    public boolean awaitsListing() {
        return listedAt < 0 || lots().anyMatch(lot -> lot.inFlight == null && lot.quietSince > listedAt);
    }

    /** Call it as a listing begins, and pass the result to {@link #listed}. */
    public long beginListing() {
        return ++moment;
    }

    /** Takes all that this owner has, and gives the calls to make now. End each with {@link #ended}. */
    public List<Task> listed(long began, Holdings holdings, Instant now) {
        listedAt = began;
        inherited.values().removeIf(now::isAfter);
        listing = Inventory.of(holdings);
        if (clearing) dropAll();
        dropLatecomers();
        var tasks = new ArrayList<Task>();
        for (Lot lot : List.copyOf(machines.values())) {
            if (isSpokenFor(lot)) begin(lot, forMachine(lot, now), now, tasks);
        }
        var holders = new HashMap<String, Lot>();
        machines.values().stream()
                .filter(lot -> lot.wanted && lot.address != null)
                .forEach(lot -> holders.put(lot.address, lot));
        for (Lot lot : List.copyOf(addresses.values())) {
            if (isSpokenFor(lot)) begin(lot, forAddress(lot, holders.get(lot.uid), now), now, tasks);
        }
        List.copyOf(machines.values()).forEach(lot -> closeIfGone(lot, now));
        return tasks;
    }

    public void ended(Task task, Task.Result result, String message, Instant now) {
        Lot lot = Objects.requireNonNull(inFlight.remove(task));
        lot.inFlight = null;
        lot.quietSince = ++moment;
        boolean makes = task instanceof Task.Create || task instanceof Task.Reserve;
        if (makes && (result == Task.Result.DONE || result == Task.Result.UNKNOWN)) lot.doubtUntil = now.plus(settle);
        if (makes && (result == Task.Result.DONE || result == Task.Result.REFUSED)) lot.attempt++;
        if (result == Task.Result.DONE) {
            lot.succeeded(task, now);
            if (task instanceof Task.Delete delete) lot.forget(delete.machine().id());
            if (task instanceof Task.Release release)
                lot.forget(release.address().id());
            return;
        }
        lot.failed(task.getClass(), message, now);
        if (result == Task.Result.POSTPONED) pausedUntil = now.plus(Lot.FIRST_PAUSE);
        Lot machine = machines.get(lot.uid);
        // One that has been in service, or that an earlier controller made, may hold data,
        // and is not given up for a refusal.
        if (result == Task.Result.REFUSED && machine != null && !machine.made && machine.attempt > 0)
            giveUpUnlessPersistent(machine, message);
    }

    public Standing standing(String uid) {
        Lot lot = machines.get(uid);
        if (lot == null) return ended.getOrDefault(uid, new Standing(Standing.State.UNKNOWN, null, null, ""));
        Machine machine = listing.bestMachine(lot);
        Lot address = lot.address == null ? null : addresses.get(lot.address);
        PublicAddress attached = machine == null || address == null ? null : listing.attached(address, machine);
        Standing.State state;
        if (!lot.wanted) state = Standing.State.LEAVING;
        else if (machine != null
                && machine.state() == Machine.State.RUNNING
                && (lot.address == null || attached != null)) state = Standing.State.UP;
        else state = listedAt < 0 || (machine == null && lot.made) ? Standing.State.UNKNOWN : Standing.State.COMING;
        return new Standing(
                state,
                machine,
                attached == null ? null : attached.ip(),
                lot.trouble.isEmpty() && address != null ? address.trouble : lot.trouble);
    }

    /** The uids of all machines that are listed, or on their way in or out. */
    public Set<String> uids() {
        var uids = new LinkedHashSet<>(machines.keySet());
        uids.addAll(listing.machines().keySet());
        return uids;
    }

    public Optional<Machine> listedMachine(String uid) {
        return listing.machinesOf(uid).stream().min(Comparator.comparing(Machine::state));
    }

    Optional<String> ipOf(String address) {
        return Optional.ofNullable(addresses.get(address))
                .map(listing::bestAddress)
                .map(PublicAddress::ip);
    }

    /** The first there is. */
    public Optional<String> trouble() {
        return lots().map(lot -> lot.trouble)
                .filter(trouble -> !trouble.isEmpty())
                .findFirst();
    }

    /** Whether nothing is listed, and nothing may yet be. */
    public boolean isEmpty() {
        return listedAt >= 0 && machines.isEmpty() && addresses.isEmpty() && listing.isEmpty();
    }

    private @Nullable Task forMachine(Lot lot, Instant now) {
        List<Machine> all = listing.machinesOf(lot.uid);
        Machine best = listing.bestMachine(lot);
        if (best == null && all.stream().anyMatch(machine -> !lot.deleted.contains(machine.id())))
            all.forEach(machine -> lot.forget(machine.id()));
        if (best != null
                && best.state() == Machine.State.FAILED
                && lot.wanted
                && !best.id().equals(lot.broken)) {
            lot.broken = best.id();
            lot.failed(Task.Create.class, best.message(), now);
            giveUpUnlessPersistent(lot, best.message());
        }
        if (best != null) lot.listedAs(best.id());
        else lot.missedUntil(now.plus(settle));
        Machine surplus = all.stream()
                .filter(machine -> machine.state() != Machine.State.DELETING)
                .filter(machine -> !lot.wanted || !machine.equals(best) || machine.state() == Machine.State.FAILED)
                .min(Comparator.comparing(machine -> lot.deleted.contains(machine.id())))
                .orElse(null);
        if (surplus != null) return new Task.Delete(surplus);
        if (!lot.wanted) return null;
        if (best == null)
            return all.isEmpty() && !lot.made && !lot.isInDoubt(now) ? new Task.Create(lot.uid, lot.attempt) : null;
        if (best.state() == Machine.State.RUNNING) {
            lot.recovered();
            lot.made |= standing(lot.uid).state() == Standing.State.UP;
        }
        return best.state() == Machine.State.OFF ? new Task.Start(best) : null;
    }

    /** An address is reserved only for a machine that runs, so one that keeps failing holds none. */
    private @Nullable Task forAddress(Lot lot, @Nullable Lot holder, Instant now) {
        PublicAddress best = listing.bestAddress(lot);
        if (best != null) lot.listedAs(best.id());
        else lot.missedUntil(now.plus(settle));
        PublicAddress surplus = listing.addressesOf(lot.uid).stream()
                .filter(address -> !lot.wanted || !address.equals(best))
                .findFirst()
                .orElse(null);
        if (surplus != null) return leadsToLeaver(surplus) ? null : new Task.Release(surplus);
        if (!lot.wanted) {
            if (!lot.isInDoubt(now)) addresses.remove(lot.uid);
            return null;
        }
        Machine machine = holder == null ? null : listing.bestMachine(holder);
        boolean runs = machine != null && machine.state() == Machine.State.RUNNING;
        if (best == null) return (runs || lot.persistent) && !lot.isInDoubt(now) ? new Task.Reserve(lot.uid) : null;
        if (machine == null || !runs || machine.id().equals(best.machineId())) {
            if (best.machineId() != null && leadsToAnother(best, holder)) return new Task.Detach(best);
            lot.recovered();
            return null;
        }
        if (best.machineId() != null) return new Task.Detach(best);
        return listing.hasAddress(machine) ? null : new Task.Attach(best, machine);
    }

    /** Neutron keeps a port for good if its address is released while its server is being deleted. So the machine goes first. */
    private boolean leadsToLeaver(PublicAddress address) {
        return listing.behind(address)
                .map(machine -> machines.get(machine.mark().uid()))
                .anyMatch(lot -> lot != null && !lot.wanted);
    }

    private boolean leadsToAnother(PublicAddress address, @Nullable Lot holder) {
        return machines.values().stream()
                .anyMatch(lot -> lot.wanted && !lot.equals(holder) && Objects.equals(lot.kept, address.machineId()));
    }

    private void closeIfGone(Lot lot, Instant now) {
        if (!isSpokenFor(lot)
                || listing.machines().containsKey(lot.uid)
                || lot.isInDoubt(now)
                || (lot.wanted && !lot.made)) return;
        if (lot.wanted) {
            lot.trouble = "Its machine has vanished.";
            lot.lost = true;
        }
        drop(lot.uid);
        if (addresses.containsKey(lot.uid)) return;
        machines.remove(lot.uid);
        ended.put(
                lot.uid,
                new Standing(
                        lot.lost ? Standing.State.LOST : Standing.State.GONE, null, null, lot.lost ? lot.trouble : ""));
        if (ended.size() > MOST_REMEMBERED)
            ended.remove(ended.keySet().iterator().next());
    }

    private void giveUpUnlessPersistent(Lot machine, String message) {
        if (machine.persistent || !machine.wanted) return;
        machine.lost = true;
        machine.trouble = message;
        drop(machine.uid);
    }

    /** What is listed after its removal was confirmed is removed after all. A lost machine may hold data, and stays. */
    private void dropLatecomers() {
        for (String uid : listing.machines().keySet()) {
            if (ended.containsKey(uid) && ended.get(uid).state() == Standing.State.GONE) drop(uid);
        }
        listing.addresses().keySet().stream().filter(ended::containsKey).forEach(this::dropAddress);
    }

    private void begin(Lot lot, @Nullable Task task, Instant now, List<Task> tasks) {
        if (task == null || inFlight.size() >= MOST_IN_FLIGHT || now.isBefore(pausedUntil) || !lot.mayTry(task, now))
            return;
        lot.inFlight = task;
        inFlight.put(task, lot);
        tasks.add(task);
    }

    private boolean isSpokenFor(Lot lot) {
        return lot.inFlight == null && lot.quietSince < listedAt;
    }

    private Lot lot(Map<String, Lot> lots, String uid) {
        return lots.computeIfAbsent(uid, unknown -> {
            var lot = new Lot(uid, ++moment);
            lot.expected = inherited.containsKey(uid);
            return lot;
        });
    }

    private Stream<Lot> lots() {
        return Stream.concat(machines.values().stream(), addresses.values().stream());
    }
}
