package dev.muster.provider.cloud;

import dev.muster.bus.Licence;
import dev.muster.core.provisioning.CloudRoom;
import dev.muster.core.provisioning.Standing;
import dev.muster.core.provisioning.Task;
import dev.muster.core.provisioning.Yard;
import dev.muster.model.Blueprint;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Resources;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Makes the calls that a {@link Yard} asks for. It works only when it is prompted or a call ends, so one that is no
 * longer given orders comes to rest.
 */
public final class Keeper {
    private static final int LONGEST_MESSAGE = 600;

    private final CloudSession session;
    private final Licence licence;
    private final Yard yard;
    private final String installation;
    private final String owner;
    private final Drafter drafter;
    private final Runnable onNews;
    private Future<Void> round = Future.succeededFuture();
    private boolean closed;
    /** The sizes of the machines that were asked for and do not run yet, by uid. */
    private final Map<String, Resources> rising = new HashMap<>();

    /** Describes a machine. It may throw {@link CloudFault}. */
    public interface Drafter {
        Blueprint draft(String uid, Stock stock, int attempt);
    }

    /** The owner is a cluster's uid. */
    public Keeper(
            CloudSession session,
            Licence licence,
            Yard yard,
            String installation,
            String owner,
            Drafter drafter,
            Runnable onNews) {
        this.session = session;
        this.yard = yard;
        this.licence = licence;
        this.installation = installation;
        this.owner = owner;
        this.drafter = drafter;
        this.onNews = onNews;
    }

    /** Lists what is there, and begins the calls that follow from it. Only one listing is in flight at a time. */
    public Future<Void> look() {
        if (!round.isComplete() || closed) return round;
        long began = yard.beginListing();
        Promise<Void> done = Promise.promise();
        round = done.future();
        session.cloud()
                .compose(cloud -> cloud.holdings().map(all -> {
                    Holdings ours = all.only(mark ->
                            mark.owner().equals(owner) && mark.installation().equals(installation));
                    if (!closed && licence.isValid()) perform(cloud, yard.listed(began, ours, Instant.now()));
                    return ours;
                }))
                .onComplete(listed -> {
                    done.handle(listed.mapEmpty());
                    if (listed.failed()) return;
                    onNews.run();
                    if (yard.awaitsListing()) look();
                });
        return done.future();
    }

    public void close() {
        closed = true;
    }

    /** Fit to be stored and shown. */
    public static String words(Throwable cause) {
        String text = Objects.requireNonNullElse(cause.getMessage(), cause.toString())
                .replaceAll("[\\s\\p{Cntrl}]+", " ")
                .strip();
        return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
    }

    private void perform(Cloud cloud, List<Task> tasks) {
        boolean drafts = tasks.stream().anyMatch(task -> task instanceof Task.Create || task instanceof Task.Start);
        Future<Stock> stock = drafts
                ? cloud.stock().recover(Keeper::beforeAnyChange)
                : Future.failedFuture("No machine is to be drafted.");
        for (Task task : tasks) {
            Future.succeededFuture(task).compose(due -> call(cloud, due, stock)).onComplete(result -> {
                yard.ended(
                        task,
                        result.succeeded() ? Task.Result.DONE : verdict(result.cause()),
                        result.succeeded() ? "" : words(result.cause()),
                        Instant.now());
                look();
            });
        }
    }

    private Future<Void> call(Cloud cloud, Task task, Future<Stock> stock) {
        if (task instanceof Task.Create create)
            return stock.compose(known -> create(cloud, known, drafter.draft(create.uid(), known, create.attempt())));
        if (task instanceof Task.Start start)
            return stock.compose(known -> cloud.start(
                    start.machine(), drafter.draft(start.machine().mark().uid(), known, 0)));
        if (task instanceof Task.Delete delete) return cloud.delete(delete.machine());
        if (task instanceof Task.Reserve reserve)
            return cloud.reserve(new MachineMark(installation, owner, reserve.uid(), Resources.NONE));
        if (task instanceof Task.Attach attach) return cloud.attach(attach.address(), attach.machine());
        return task instanceof Task.Detach detach
                ? cloud.detach(detach.address())
                : cloud.release(((Task.Release) task).address());
    }

    /** Near the quota, machines are made one after another: Nova fails all that exceed it together, also the one that would fit. */
    private Future<Void> create(Cloud cloud, Stock stock, Blueprint blueprint) {
        String uid = blueprint.mark().uid();
        rising.keySet().removeIf(other -> !isRising(yard.standing(other)));
        rising.put(uid, blueprint.flavor().size());
        Future<Void> call = rising.size() == 1 || CloudRoom.hasRoomFor(stock, rising.values())
                ? cloud.create(blueprint)
                : Future.failedFuture(new CloudFault(
                        CloudFault.Sort.BUSY,
                        "It waits for other machines, because the quota may not cover them all."));
        return call.onFailure(cause -> rising.remove(uid));
    }

    private static boolean isRising(Standing standing) {
        Machine machine = standing.machine();
        return standing.state() == Standing.State.COMING
                && (machine == null ? standing.trouble().isEmpty() : machine.state() == Machine.State.BUILDING);
    }

    /** For a failure of something that comes before the call that would change anything. */
    public static <T> Future<T> beforeAnyChange(Throwable cause) {
        return Future.failedFuture(
                cause instanceof CloudFault ? cause : new CloudFault(CloudFault.Sort.BUSY, words(cause)));
    }

    private static Task.Result verdict(Throwable cause) {
        if (!(cause instanceof CloudFault fault)) return Task.Result.UNKNOWN;
        return switch (fault.sort()) {
            case INVALID, FULL, DENIED -> Task.Result.REFUSED;
            case BUSY, UNREACHED -> Task.Result.POSTPONED;
        };
    }
}
