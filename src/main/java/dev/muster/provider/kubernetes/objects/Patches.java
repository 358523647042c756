package dev.muster.provider.kubernetes.objects;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The changes in an instance's life. Those that end its preparation are JSON patches which test that it still goes on, so of a
 * launch and a stop that cross, the stop wins.
 */
public final class Patches {
    private Patches() {}

    /** The job's uid is noted so that no other Job is ever let go for this instance. */
    public static JsonArray launching(ReplicaSet set, @Nullable String jobUid) {
        return endingPreparation(set.uid())
                .add(jobUid == null ? put("/spec/replicas", 1) : put(note(ReplicaSet.JOB_UID), jobUid));
    }

    /** Stops an instance unless it has been launched. */
    public static JsonArray abandoning(ReplicaSet set, Instant now) {
        return endingPreparation(set.uid()).add(put(note(ReplicaSet.STOPPED), now.toString()));
    }

    /** It applies once, so a Job that somebody else suspends stays so. */
    public static JsonArray releasing(String jobUid) {
        return endingPreparation(jobUid).add(put("/spec/suspend", false));
    }

    /** A merge patch. */
    public static JsonObject finishing(ReplicaSet set, JobResult result) {
        return JsonObject.of("metadata", JsonObject.of("uid", set.uid(), "annotations", result.notes()));
    }

    private static JsonArray endingPreparation(String uid) {
        return new JsonArray()
                .add(JsonObject.of("op", "test", "path", "/metadata/uid", "value", uid))
                .add(JsonObject.of("op", "test", "path", note(ReplicaSet.PREPARING), "value", "true"))
                .add(JsonObject.of("op", "remove", "path", note(ReplicaSet.PREPARING)));
    }

    private static JsonObject put(String path, Object value) {
        return JsonObject.of("op", "add", "path", path, "value", value);
    }

    private static String note(String key) {
        return "/metadata/annotations/" + key.replace("/", "~1");
    }
}
