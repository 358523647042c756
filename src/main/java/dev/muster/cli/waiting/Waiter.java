package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Pause;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Scope;
import dev.muster.cli.client.Target;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.JobView;
import dev.muster.model.ErrorCode;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One wait. It reads the resources again and again, since not every change of a status is an event. The pauses grow
 * with the time that a reading takes, so that a large wait does not keep the server busy.
 */
public final class Waiter {
    /** Up to this many of a kind are read one by one; for more, a list is cheaper. */
    private static final int FEW = 10;

    private static final int MOST_SHOWN = 10;
    private static final Duration SHORTEST_READ = Duration.ofSeconds(5);
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);

    private final Api api;
    private final Function<Kind, Goal> goals;
    private final Duration timeout;
    private final Terminal terminal;
    private final PartFollower parts;
    private final long startNanos = System.nanoTime();

    /** The life in which each target was first seen: a later one under its name is not waited for to go. */
    private final Map<Target, String> uids = new HashMap<>();

    private final Set<Target> succeeded = new HashSet<>();

    private boolean everRead;

    /** What one reading found. Each entry of {@code behind} says what is not there yet, and why. */
    private record Reading(
            List<Target> met, List<String> behind, @Nullable Target firstBehind) {}

    public Waiter(Api api, Function<Kind, Goal> goals, Duration timeout, Terminal terminal) {
        this.api = api;
        this.goals = goals;
        this.timeout = timeout;
        this.terminal = terminal;
        this.parts = new PartFollower(terminal::note);
    }

    /** Gives what met its goal, once all do at the same reading. Outlasts a restart of the server. */
    public List<Target> await(List<? extends Scope> scopes) {
        Reading reading = read(scopes);
        everRead = true;
        Duration took = elapsed();
        Duration nextProgress = PROGRESS_INTERVAL;
        Failure outage = null;
        while (!reading.behind().isEmpty()) {
            if (left().isNegative() || left().isZero()) throw timedOut(reading, outage);
            boolean told = outage == null && reading.behind().size() == 1 && parts.follows(reading.firstBehind());
            if (!told && elapsed().compareTo(nextProgress) >= 0) {
                terminal.progress("Waiting: " + (outage != null ? outage.detail() : summary(reading)));
                nextProgress = elapsed().plus(PROGRESS_INTERVAL);
            }
            Duration usual = Poll.pauseAfter(elapsed());
            Pause.of(Collections.min(List.of(Collections.max(List.of(usual, took)), left())));
            Duration before = elapsed();
            try {
                reading = read(scopes);
                outage = null;
            } catch (Failure failure) {
                if (!failure.isPassing()) throw failure;
                outage = failure;
            }
            took = elapsed().minus(before);
        }
        return reading.met();
    }

    /** A wait for something else, within what is left of this one's time. */
    public Waiter thenFor(Goal goal) {
        return new Waiter(api, kind -> goal, Duration.ofSeconds(Math.max(0, left().toSeconds())), terminal);
    }

    /** Of one that met its goal: {@code workload/web is ready}. */
    public String outcome(Target met) {
        return met
                + (succeeded.contains(met)
                        ? " has succeeded"
                        : " is " + goals.apply(met.kind()).word());
    }

    /** One sentence for all that met their goal, of which there is at least one. */
    public String outcome(List<Target> met) {
        if (met.size() == 1) return outcome(met.get(0)) + ".";
        if (succeeded.containsAll(met)) return "All " + met.size() + " have succeeded.";
        return "All " + met.size() + " are " + goals.apply(met.get(0).kind()).word()
                + (succeeded.isEmpty() ? "." : " or have succeeded.");
    }

    private Reading read(List<? extends Scope> scopes) {
        var tally = new Tally();
        var named = new LinkedHashMap<Kind, Set<Target>>();
        for (Scope scope : scopes) {
            if (scope instanceof Query query) readMatching(query, tally);
            else
                named.computeIfAbsent(scope.kind(), kind -> new LinkedHashSet<>())
                        .add((Target) scope);
        }
        named.forEach((kind, targets) -> readNamed(kind, targets, tally));
        parts.goneAllBut(tally.applications);
        return new Reading(tally.met, tally.behind, tally.firstBehind);
    }

    private void readMatching(Query query, Tally tally) {
        int before = tally.size();
        list(query, resource -> tally.add(Target.of(query.kind(), resource), resource));
        if (tally.size() == before && !goals.apply(query.kind()).equals(Goal.DELETED))
            tally.behind.add("there are no " + query);
    }

    private void readNamed(Kind kind, Set<Target> targets, Tally tally) {
        var unseen = new LinkedHashSet<>(targets);
        if (targets.size() > FEW) {
            Set<String> namespaces = targets.stream().map(Target::namespace).collect(Collectors.toSet());
            list(new Query(kind, namespaces.size() == 1 ? namespaces.iterator().next() : null, Map.of()), resource -> {
                Target target = Target.of(kind, resource);
                if (unseen.remove(target)) tally.add(target, resource);
            });
            if (goals.apply(kind).equals(Goal.DELETED)) {
                tally.met.addAll(unseen);
                return;
            }
        }
        for (Target target : unseen) {
            try {
                tally.add(target, fetch(Request.get(target.path())));
            } catch (Failure failure) {
                if (!failure.is(ErrorCode.NOT_FOUND) || !goals.apply(kind).equals(Goal.DELETED)) throw failure;
                tally.met.add(target);
            }
        }
    }

    private void list(Query query, Consumer<Document> each) {
        Api.pages(query.request(), this::fetch, page -> page.list("items").forEach(each));
    }

    /** At first, a server that is away is an error, as for any command. Later, the next reading is the retry. */
    private Document fetch(Request request) {
        if (!everRead) return api.read(request);
        return api.readOnce(request.within(
                Collections.min(List.of(request.patience(), Collections.max(List.of(left(), SHORTEST_READ))))));
    }

    private static String summary(Reading reading) {
        int others = reading.behind().size() - 1;
        return (others == 0
                        ? ""
                        : reading.met().size() + " of " + (reading.met().size() + others + 1) + " done; ")
                + reading.behind().get(0);
    }

    private Failure timedOut(Reading reading, @Nullable Failure outage) {
        var lines = new ArrayList<>(reading.behind()
                .subList(0, Math.min(MOST_SHOWN, reading.behind().size())));
        if (reading.behind().size() > MOST_SHOWN)
            lines.add("and " + (reading.behind().size() - MOST_SHOWN) + " more");
        if (outage != null) lines.add("That may be out of date: " + outage.detail());
        Target first = reading.firstBehind();
        return new Failure(
                "Gave up waiting after " + Spelling.of(timeout) + ".",
                lines,
                first == null
                        ? "Check the filters, or wait longer with --timeout."
                        : "Muster keeps working on it. See `muster describe " + first.arguments()
                                + "`, or wait longer with --timeout.");
    }

    /** {@code workload/web is Degraded (2 of 3 ready): No cluster has room.} */
    public static String state(Target target, Document resource) {
        String phase = resource.text("status.phase");
        String readiness = switch (target.kind()) {
            case NAMESPACE, SCHEDULER, TOKEN, PROVIDER_CONFIG, SECRET, CLUSTER, COMPONENT, GROUP, VOLUME -> "";
            case APPLICATION -> phase.equals("Active") && resource.flag("status.updating") ? " but updating" : "";
            case WORKLOAD ->
                resource.flag("status.deleting")
                        ? ""
                        : JobView.isJob(resource)
                                ? " (" + JobView.standing(resource) + ")"
                                : " (%d of %d ready)"
                                        .formatted(resource.number("status.ready"), resource.number("status.wanted"));
            case INSTANCE -> {
                if (resource.flag("status.outOfContact")) yield " but out of contact";
                yield phase.equals("Running") && !resource.flag("status.ready") ? " but not ready" : "";
            }
        };
        String reason = resource.text("status.reason");
        return target + " is " + phase + readiness + (reason.isEmpty() ? "" : ": " + reason);
    }

    static Failure ended(Target job, Document resource) {
        return new Failure(state(job, resource), "It has ended. See `muster describe " + job.arguments() + "`.");
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private Duration left() {
        return timeout.minus(elapsed());
    }

    private final class Tally {
        final List<Target> met = new ArrayList<>();
        final List<String> behind = new ArrayList<>();
        final Set<Target> applications = new HashSet<>();

        @Nullable
        Target firstBehind;

        void add(Target target, Document resource) {
            Goal goal = goals.apply(target.kind());
            String uid = resource.text("metadata.uid");
            boolean madeAgain = goal.equals(Goal.DELETED)
                    && !uids.computeIfAbsent(target, key -> uid).equals(uid);
            if (target.kind() == Kind.APPLICATION && !madeAgain) {
                applications.add(target);
                parts.saw(target, resource, goal.metBy(target.kind(), resource));
            }
            if (madeAgain || goal.metBy(target.kind(), resource)) {
                met.add(target);
                if (!madeAgain && Goal.hasSucceeded(resource)) succeeded.add(target);
                return;
            }
            if (Goal.isMissed(goal, target.kind(), resource)) throw ended(target, resource);
            behind.add(state(target, resource));
            if (firstBehind == null) firstBehind = target;
        }

        int size() {
            return met.size() + behind.size();
        }
    }
}
