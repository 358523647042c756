package dev.muster.simulation;

import dev.muster.model.Resources;
import dev.muster.scenario.Remote;
import dev.muster.simulation.check.Facts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The clusters as they really are, and what befalls them. */
final class Sites {
    private static final long MEMORY = 64L << 30;

    final List<String> names;
    private final Map<String, Remote> remotes = new LinkedHashMap<>();
    private final Timeline time;
    private final Faults faults;
    /** Ends with the faults, and takes with it the troubles that were yet to come. */
    private final Life troubles;

    Sites(Timeline time, Faults faults) {
        this.time = time;
        this.faults = faults;
        troubles = new Life(time);
        names = List.of("a", "b", "c", "d", "e").subList(0, time.between(2, 5));
        for (String name : names) {
            var remote = new Remote();
            remote.nodes = time.between(1, 2);
            remote.total = Resources.of(1000L * remote.nodes * time.between(2, 5), MEMORY);
            remote.startDelay = Duration.ofSeconds(time.between(0, 4));
            remote.exit = job -> time.oneIn(8) ? Integer.valueOf(0) : null;
            remotes.put(name, remote);
        }
    }

    Remote remote(String name) {
        return remotes.get(name);
    }

    long starts() {
        long starts = 0;
        for (Remote remote : remotes.values()) starts += remote.starts;
        return starts;
    }

    List<Facts.Site> truth() {
        var sites = new ArrayList<Facts.Site>();
        remotes.forEach((name, remote) -> {
            var copies = new ArrayList<Facts.Copy>();
            for (Remote.Copy copy : remote.running.values())
                copies.add(new Facts.Copy(
                        copy.assignment(), () -> remote.show(copy, time.now()).ready()));
            sites.add(new Facts.Site(name, remote.room(), copies, remote.volumes));
        });
        return sites;
    }

    void passSecond() {
        remotes.values().forEach(Remote::work);
        String name = time.pick(names);
        Remote remote = remote(name);
        if (faults.strikes(Fault.CLUSTER_CUT_OFF, name)) lose(name, Remote.Link.CUT, aWhile());
        if (faults.strikes(Fault.CLUSTER_DOWN, name)) lose(name, Remote.Link.DOWN, aWhile());
        if (faults.strikes(Fault.FLEET_CUT_OFF, "")) names.forEach(each -> lose(each, Remote.Link.CUT, aWhile()));
        if (faults.strikes(Fault.CLUSTER_FLAPS, name)) flap(name, time.between(3, 8));
        if (faults.strikes(Fault.CLUSTER_REBOOTS, name)) remote.running.clear();
        if (faults.strikes(Fault.NODE_CUT_OFF, name)) {
            String node = "node-" + time.between(1, remote.nodes);
            remote.deadNodes.add(node);
            mend(name, aWhile(), node + " is back", () -> remote.deadNodes.remove(node));
        }
        if (faults.strikes(Fault.LISTINGS_FAIL, name)) {
            remote.listingFails = true;
            mend(name, aWhile(), "lists again", () -> remote.listingFails = false);
        }
        if (faults.strikes(Fault.INSTANCES_CRASH, name)) {
            int index = time.between(0, 1);
            remote.crashes = assignment ->
                    assignment.index() == index && !assignment.run().isJob();
            mend(name, aWhile(), "instances stay up again", () -> remote.crashes = assignment -> false);
        }
        if (faults.strikes(Fault.OTHERS_TAKE_ROOM, name))
            remote.usedByOthers = Resources.of(time.between(0, 2) * 1000L, 0);
    }

    void heal() {
        troubles.end();
        for (Remote remote : remotes.values()) {
            remote.link = Remote.Link.UP;
            remote.deadNodes.clear();
            remote.listingFails = false;
            remote.crashes = assignment -> false;
        }
    }

    /** So that all fits that the users want, wherever it is bound to. */
    void enlarge() {
        remotes.values().forEach(remote -> remote.total = Resources.of(200_000, MEMORY));
    }

    private void flap(String name, int times) {
        int out = time.between(2000, 20_000);
        lose(name, time.oneIn(2) ? Remote.Link.CUT : Remote.Link.DOWN, out);
        if (times > 1) troubles.after(out + time.between(2000, 12_000), () -> flap(name, times - 1));
    }

    private void lose(String name, Remote.Link link, int millis) {
        remote(name).link = link;
        time.note("cluster " + name, "is " + link);
        mend(name, millis, "is UP", () -> remote(name).link = Remote.Link.UP);
    }

    private void mend(String name, int afterMillis, String what, Runnable repair) {
        troubles.after(afterMillis, () -> {
            time.note("cluster " + name, what);
            repair.run();
        });
    }

    /** On either side of the failover delay. */
    private int aWhile() {
        return time.between(3000, 70_000);
    }
}
