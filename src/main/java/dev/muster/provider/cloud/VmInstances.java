package dev.muster.provider.cloud;

import dev.muster.bus.Licence;
import dev.muster.core.provisioning.CloudRoom;
import dev.muster.core.provisioning.Standing;
import dev.muster.core.provisioning.Yard;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Blueprint;
import dev.muster.model.Capacity;
import dev.muster.model.Flavor;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Listing;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Readiness;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.model.Stock;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Instances as machines. A call only says what is wanted and shows what is known; the cloud is called in the background. */
final class VmInstances {
    private final Yard yard;
    private final Keeper keeper;
    private final Patience<Boolean> listing;
    private final VmChecks checks;
    private final String installation;
    private final String owner;
    private final Map<String, Guest> guests = new HashMap<>();

    VmInstances(
            Vertx vertx,
            Settings settings,
            CloudSession session,
            Licence licence,
            Yard yard,
            String installation,
            String owner) {
        this.yard = yard;
        this.installation = installation;
        this.owner = owner;
        keeper = new Keeper(session, licence, yard, installation, owner, this::draft, () -> {});
        listing = new Patience<>(vertx, settings, () -> keeper.look().map(true));
        checks = new VmChecks(vertx, settings.dial());
    }

    Future<List<Sighting>> start(List<Assignment> assignments) {
        for (Assignment assignment : assignments) {
            String uid = assignment.berth().uid();
            var guest = new Guest(assignment);
            guests.put(uid, guest);
            yard.want(uid, guest.isPublic() ? uid : null, null, false);
        }
        return show(
                assignments.stream().map(assignment -> assignment.berth().uid()).toList());
    }

    Future<List<Sighting>> stop(List<Berth> berths) {
        List<String> uids = berths.stream().map(Berth::uid).toList();
        uids.forEach(yard::drop);
        uids.forEach(guests::remove);
        uids.forEach(checks::forget);
        return show(uids);
    }

    /** One that is lost is shown until it has been reported. */
    Future<Listing> list() {
        return listing.ask().compose(listed -> {
            if (listed.isEmpty()) return Future.failedFuture("Muster is listing its machines.");
            Set<String> uids = yard.uids();
            uids.addAll(guests.keySet());
            List<Sighting> sightings = sightings(uids);
            sightings.stream()
                    .filter(seen -> seen.phase().isFinal())
                    .map(Sighting::uid)
                    .forEach(uid -> {
                        guests.remove(uid);
                        checks.forget(uid);
                    });
            boolean whole = uids.stream()
                    .allMatch(uid ->
                            !guests.containsKey(uid) || yard.standing(uid).state() != Standing.State.UNKNOWN);
            return Future.succeededFuture(new Listing(sightings, whole, Set.of()));
        });
    }

    List<Berth> berths() {
        return yard.uids().stream()
                .map(uid -> guests.containsKey(uid)
                        ? guests.get(uid).assignment().berth()
                        : new Berth(
                                new Ref(
                                        Key.DEFAULT_NAMESPACE,
                                        yard.listedMachine(uid)
                                                .map(Machine::name)
                                                .filter(Require::isName)
                                                .orElse(uid),
                                        uid),
                                null))
                .toList();
    }

    void close() {
        keeper.close();
        checks.close();
    }

    private Future<List<Sighting>> show(List<String> uids) {
        return listing.ask().map(listed -> sightings(uids));
    }

    private List<Sighting> sightings(Collection<String> uids) {
        return uids.stream().flatMap(uid -> sighting(uid).stream()).toList();
    }

    private Optional<Sighting> sighting(String uid) {
        Standing standing = yard.standing(uid);
        Guest guest = guests.get(uid);
        return switch (standing.state()) {
            case UNKNOWN ->
                yard.listedMachine(uid)
                        .filter(machine -> guest == null && machine.state() != Machine.State.DELETING)
                        .map(machine -> Sighting.of(uid, InstancePhase.RUNNING, false));
            case COMING -> Optional.of(saying(uid, InstancePhase.STARTING, standing.trouble()));
            case UP ->
                guest == null ? Optional.of(Sighting.of(uid, InstancePhase.RUNNING, false)) : running(guest, standing);
            case LEAVING ->
                Optional.of(saying(
                        uid, guest == null ? InstancePhase.STOPPING : InstancePhase.STARTING, standing.trouble()));
            case GONE -> Optional.of(saying(uid, InstancePhase.STOPPED, ""));
            case LOST -> Optional.of(saying(uid, InstancePhase.FAILED, standing.trouble()));
        };
    }

    /** Until its first check is back, nothing is said of it, so that a restart of Muster withdraws no endpoint. */
    private Optional<Sighting> running(Guest guest, Standing standing) {
        String uid = guest.assignment().berth().uid();
        String inside = Objects.requireNonNull(standing.machine()).privateIp();
        String host = standing.publicIp() != null ? standing.publicIp() : inside;
        Readiness readiness = guest.assignment().run().readiness();
        if (host == null
                && (readiness != null || !guest.assignment().run().ports().isEmpty()))
            return Optional.of(saying(uid, InstancePhase.RUNNING, "Its cloud does not know its address yet."));
        Optional<String> obstacle =
                readiness == null || host == null ? Optional.of("") : checks.latest(uid, host, guest, readiness);
        return obstacle.map(words -> new Sighting(
                uid,
                InstancePhase.RUNNING,
                words.isEmpty(),
                guest.endpoints(inside, standing.publicIp()),
                null,
                0,
                0,
                words));
    }

    private Blueprint draft(String uid, Stock stock, int attempt) {
        Guest guest = guests.get(uid);
        if (guest == null) throw new CloudFault(CloudFault.Sort.BUSY, "It has been stopped meanwhile.");
        Assignment assignment = guest.assignment();
        Run run = assignment.run();
        if (run.vm() == null) throw CloudFault.invalid("A cloud runs only run.vm.");
        if (run.readiness() != null && !run.readiness().command().isEmpty())
            throw CloudFault.invalid("Muster cannot run a command in a VM. Check its readiness with http or tcp.");
        if (guest.isPublic() && !stock.publicAddresses())
            throw CloudFault.invalid("It needs a public address, and this cloud gives none.");
        if (assignment.resources().get(Resources.EIPS) > 1)
            throw CloudFault.invalid("A VM can have one public address, and it asks for more.");
        Flavor flavor = CloudRoom.flavorFor(stock, assignment.resources())
                .orElseThrow(() -> CloudFault.invalid("The cloud has no flavor with " + assignment.resources() + "."));
        var disks = new HashMap<String, Long>();
        Capacity.of(assignment.resources()).storage().forEach((type, size) -> disks.put(type, size.count()));
        return new Blueprint(
                new MachineMark(installation, owner, uid, assignment.resources()),
                Blueprint.nameFor(assignment.berth().instance().name(), uid),
                run.vm().image(),
                flavor,
                disks,
                guest.userData(),
                attempt);
    }

    private static Sighting saying(String uid, InstancePhase phase, String message) {
        return new Sighting(uid, phase, false, List.of(), null, 0, 0, message);
    }
}
