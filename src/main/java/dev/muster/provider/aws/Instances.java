package dev.muster.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The instances that exist. */
final class Instances {
    /** EC2 lists a terminated instance for about an hour. */
    private static final Duration LISTED_AFTER_ITS_END = Duration.ofHours(6);

    private static final String NOT_FOUND = "InvalidInstanceID.NotFound";
    /** The reasons for which an instance ends that did not fail. */
    private static final Pattern ORDERLY = Pattern.compile("Client\\.((User|Instance)Initiated.*|InstanceTerminated)");

    private final Ec2 ec2;
    private final RecentIds made;
    private final RecentIds deleted;

    Instances(Ec2 ec2, InstantSource clock, RecentIds made) {
        this.ec2 = ec2;
        this.made = made;
        deleted = new RecentIds(clock, LISTED_AFTER_ITS_END);
    }

    Future<List<Machine>> marked() {
        return where("tag-key", MachineMark.KEY)
                .map(all -> all.stream()
                        .flatMap(instance -> machine(instance).stream())
                        .toList());
    }

    /** Everybody's. */
    Future<List<Xml>> active() {
        return where("instance-state-name", "pending", "running");
    }

    Future<Void> start(Machine machine) {
        return ec2.call(new Query("StartInstances").with("InstanceId.1", machine.id()))
                .mapEmpty();
    }

    Future<Void> delete(Machine machine) {
        return ec2.ask(new Query("TerminateInstances").with("InstanceId.1", machine.id()))
                .compose(answer -> {
                    boolean failed = machine.state() == Machine.State.FAILED;
                    boolean gone = answer.is(NOT_FOUND) && (failed || !made.has(machine.id()));
                    if (answer.fault() != null && !gone) return Future.failedFuture(answer.fault());
                    deleted.add(machine.id());
                    return failed ? unmark(machine) : Future.succeededFuture();
                });
    }

    /** Only Nitro instances have their latest output. The others have that of their last start or stop. */
    Future<String> console(Machine machine, int lines) {
        Query query = new Query("GetConsoleOutput").with("InstanceId", machine.id());
        return ec2.ask(query.with("Latest", true))
                .compose(answer -> answer.is("UnsupportedOperation")
                        ? ec2.ask(query.with("Latest", false))
                        : Future.succeededFuture(answer))
                .map(answer -> {
                    byte[] output = Base64.getMimeDecoder()
                            .decode(answer.result().textAt("output").orElse(""));
                    List<String> all = new String(output, UTF_8).lines().toList();
                    return all.stream()
                            .skip(Math.max(0, all.size() - lines))
                            .map(line -> line + "\n")
                            .collect(Collectors.joining());
                });
    }

    /** So that other sessions, too, list it no more. If that fails, they do until EC2 forgets it or they delete it. */
    private Future<Void> unmark(Machine machine) {
        return ec2.ask(new Query("DeleteTags")
                        .with("ResourceId.1", machine.id())
                        .with("Tag.1.Key", MachineMark.KEY))
                .otherwiseEmpty()
                .mapEmpty();
    }

    private Future<List<Xml>> where(String filter, String... values) {
        return ec2.list(new Query("DescribeInstances").where(filter, values).with("MaxResults", 1000), "reservationSet")
                .map(reservations -> reservations.stream()
                        .flatMap(reservation -> reservation.all("instancesSet", "item").stream())
                        .toList());
    }

    private Optional<Machine> machine(Xml instance) {
        String id = Ec2.required(instance, "instanceId");
        String code = instance.textAt("stateReason", "code").orElse("");
        boolean failed = !code.isEmpty() && !ORDERLY.matcher(code).matches() && !deleted.has(id);
        String named = Ec2.required(instance, "instanceState", "name");
        if (named.equals("terminated") && !failed) return Optional.empty();
        Machine.State state = switch (named) {
            case "running" -> Machine.State.RUNNING;
            case "stopped" -> Machine.State.OFF;
            case "shutting-down", "terminated" -> failed ? Machine.State.FAILED : Machine.State.DELETING;
            default -> Machine.State.BUILDING;
        };
        return Ec2.mark(instance)
                .map(mark -> new Machine(
                        id,
                        Ec2.tag(instance, "Name").orElse(id),
                        mark,
                        state,
                        instance.textAt("privateIpAddress").orElse(null),
                        state == Machine.State.FAILED
                                ? instance.textAt("stateReason", "message").orElse(code)
                                : ""));
    }
}
