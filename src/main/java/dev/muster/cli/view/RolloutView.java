package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A workload's rollout, its waves and its versions. */
public final class RolloutView {
    private RolloutView() {}

    /** A first version has no rollout in its status, and is on its way until it has once been ready. */
    public static boolean isOver(Document workload) {
        if (JobView.isJob(workload)) return workload.has("status.job.result");
        boolean ready = workload.text("status.phase").equals("Ready");
        if (workload.has("status.rollout")) return ready && workload.flag("status.rollout.paused");
        return ready || workload.number("status.stableVersion") == workload.number("status.version");
    }

    /** {@code Version 2: 3 of 6 updated, 6 ready. Wave 1 of 2 soaks for up to 20s more.} */
    static String standing(Document workload, Instant now) {
        return "Version %d: %d of %d updated, %d ready. %s"
                .formatted(
                        workload.number("status.version"),
                        workload.number("status.updated"),
                        workload.number("status.wanted"),
                        workload.number("status.ready"),
                        stage(workload, now))
                .strip();
    }

    /** How it stands, and what is in its way. */
    public static String progress(Document workload, Instant now) {
        if (JobView.isJob(workload))
            return (JobView.standing(workload) + ". "
                            + (workload.text("status.code").equals("Running") ? "" : workload.text("status.reason")))
                    .strip();
        boolean saidAlready = Set.of("Updating", "Soaking", "Paused").contains(workload.text("status.code"));
        return (standing(workload, now) + " " + (saidAlready ? "" : workload.text("status.reason"))).strip();
    }

    private static String stage(Document workload, Instant now) {
        Document rollout = workload.get("status.rollout");
        if (rollout.flag("paused")) return "It is paused.";
        if (rollout.flag("stalled")) return "It has stalled.";
        if (rollout.has("rolledBackFrom")) return "Going back from version " + rollout.text("rolledBackFrom") + ".";
        int waves = workload.list("spec.rollout.waves").size();
        if (!rollout.isObject() || waves == 0) return "";
        if (rollout.number("wave") >= waves) return "The remaining clusters are open.";
        String wave = "Wave %d of %d".formatted(rollout.number("wave") + 1, waves);
        return wave + (rollout.has("soakingUntil") ? " soaks for " + soakLeft(rollout, now) + "." : " is open.");
    }

    /** In coarse steps, since a log gets a line for each. */
    private static String soakLeft(Document rollout, Instant now) {
        long seconds = Math.max(
                1,
                Duration.between(now, Instant.parse(rollout.text("soakingUntil")))
                        .toSeconds());
        long step = seconds > 60 ? 60 : 5;
        return "up to " + Spelling.of(Duration.ofSeconds((seconds + step - 1) / step * step)) + " more";
    }

    /** For a table; empty when there is no rollout. */
    static String brief(Document workload) {
        Document rollout = workload.get("status.rollout");
        if (!rollout.isObject()) return "";
        int waves = workload.list("spec.rollout.waves").size();
        String version = "v" + workload.text("status.version") + ":";
        if (rollout.flag("paused")) return version + "paused";
        if (rollout.flag("stalled")) return version + "stalled";
        if (rollout.has("rolledBackFrom")) return version + "undoing";
        return version
                + (rollout.has("soakingUntil") ? "soaking" : "updating")
                + (rollout.number("wave") < waves ? "(" + (rollout.number("wave") + 1) + "/" + waves + ")" : "");
    }

    /** Empty unless a rollout in waves is under way. */
    public static List<String> waves(Document workload) {
        List<Document> waves = workload.list("spec.rollout.waves");
        Document rollout = workload.get("status.rollout");
        if (waves.isEmpty() || !rollout.isObject() || rollout.has("rolledBackFrom") || isOver(workload))
            return List.of();
        var table = new Table("WAVE", "CLUSTERS", "SOAK", "STATE");
        for (int i = 0; i < waves.size(); i++)
            table.add(
                    Integer.toString(i + 1),
                    clusters(waves.get(i)),
                    waves.get(i).text("soak"),
                    state(rollout, i));
        table.add("then", "the rest", "", state(rollout, waves.size()));
        return table.lines();
    }

    private static String clusters(Document wave) {
        if (wave.has("share")) return "the first " + wave.text("share");
        Document where = wave.get("where");
        String filters = where.fields().keySet().stream()
                .map(field -> field.equals("labels")
                        ? Figures.pairs(where.get(field))
                        : field + " " + String.join(" or ", where.texts(field)))
                .collect(Collectors.joining(", "));
        return filters.isEmpty() ? "all" : filters;
    }

    private static String state(Document rollout, int wave) {
        if (wave != rollout.number("wave")) return wave < rollout.number("wave") ? "done" : "waiting";
        if (rollout.flag("paused")) return "paused";
        if (rollout.flag("stalled")) return "stalled";
        return rollout.has("soakingUntil")
                ? "soaking until " + rollout.text("soakingUntil").replaceFirst("\\.[0-9]+", "")
                : "updating";
    }

    /** Every version on record, the current one too, by number. */
    public static List<Document> versions(Document workload) {
        Document current =
                Document.EMPTY.with("number", workload.get("status.version")).with("run", workload.get("spec.run"));
        if (workload.has("status.secretsRevision"))
            current = current.with("secretsRevision", workload.get("status.secretsRevision"));
        if (workload.has("spec.resources")) current = current.with("resources", workload.get("spec.resources"));
        return Stream.concat(workload.list("status.history").stream(), Stream.of(current))
                .sorted(Comparator.comparingLong(version -> version.number("number")))
                .map(version -> version.with(
                                "current", Document.of(version.number("number") == workload.number("status.version")))
                        .with(
                                "stable",
                                Document.of(version.number("number") == workload.number("status.stableVersion"))))
                .toList();
    }

    public static List<String> history(Document workload) {
        var table = new Table("VERSION", "STATE", "RUNS", "CPU", "MEMORY", "CHANGED");
        Document before = Document.NULL;
        for (Document version : versions(workload)) {
            Document run = version.get("run");
            table.add(
                    version.text("number"),
                    Stream.of("current", "stable").filter(version::flag).collect(Collectors.joining(",")),
                    run.has("process") ? String.join(" ", run.texts("process.command")) : ResourceTable.runs(run),
                    version.text("resources.cpu"),
                    version.text("resources.memory"),
                    before.isObject() ? changed(before, version) : "");
            before = version;
        }
        return table.lines();
    }

    /** Names the fields, since two versions may differ in nothing that has a column. */
    private static String changed(Document before, Document after) {
        return Stream.of("run", "resources", "secretsRevision")
                .flatMap(part -> changedPaths(part, before.get(part), after.get(part)))
                .collect(Collectors.joining(","));
    }

    private static Stream<String> changedPaths(String path, Document before, Document after) {
        if (!before.isObject() && !after.isObject())
            return before.json().equals(after.json()) ? Stream.empty() : Stream.of(path);
        return Stream.concat(before.fields().keySet().stream(), after.fields().keySet().stream())
                .distinct()
                .flatMap(field -> changedPaths(
                        path + "." + field,
                        before.fields().getOrDefault(field, Document.NULL),
                        after.fields().getOrDefault(field, Document.NULL)));
    }
}
