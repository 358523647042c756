package dev.muster.provider.kubernetes.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.json.JsonObject;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The labels by which Muster knows what it has created. Each component is a {@link #label} of an id.
 *
 * @param cluster of the registration, which is all that a poll knows
 */
public record Mark(String installation, String cluster, String instance) {
    static final String PREFIX = "muster.dev/";
    static final String MANAGER = "app.kubernetes.io/managed-by";
    static final String INSTALLATION = PREFIX + "installation";
    static final String CLUSTER = PREFIX + "cluster";
    static final String INSTANCE = PREFIX + "instance";
    static final String VOLUME = PREFIX + "volume";

    /** Selects what any installation of Muster has created for an instance. */
    public static final String ANY = MANAGER + "=muster," + INSTANCE;

    private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");

    static @Nullable Mark of(JsonNode object) {
        JsonNode labels = object.path("metadata").path("labels");
        if (!labels.path(MANAGER).asText().equals("muster") || !labels.has(INSTANCE)) return null;
        return new Mark(
                labels.path(INSTALLATION).asText(),
                labels.path(CLUSTER).asText(),
                labels.path(INSTANCE).asText());
    }

    /** The text itself where a label can hold it, and else a digest of it. */
    public static String label(String text) {
        return LABEL.matcher(text).matches() ? text : digest(text);
    }

    /** Selects the pods of these instances. */
    public static String selecting(String installation, List<String> uids) {
        return "%s=%s,%s in (%s)"
                .formatted(
                        INSTALLATION,
                        label(installation),
                        INSTANCE,
                        uids.stream().map(Mark::label).collect(Collectors.joining(",")));
    }

    /** Selects the pods of an instance, for a call that does not know its installation. */
    public static String selectingOn(String clusterUid, String uid) {
        return "%s=%s,%s=%s".formatted(CLUSTER, label(clusterUid), INSTANCE, label(uid));
    }

    static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    JsonObject selector() {
        return JsonObject.of(INSTALLATION, installation, INSTANCE, instance);
    }

    JsonObject labels() {
        return selector().put(MANAGER, "muster").put(CLUSTER, cluster);
    }
}
