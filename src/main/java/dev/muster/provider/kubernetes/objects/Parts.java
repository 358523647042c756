package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Expose;
import dev.muster.model.Feature;
import dev.muster.model.Run;
import dev.muster.model.Spelling;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The objects that an instance has beside its ReplicaSet, which owns them and notes them in its annotations.
 *
 * @param name with which their names begin. It ends in random digits, so whatever has such a name is Muster's, and Muster needs no
 *     right to read a Secret to know that
 * @param secrets how many
 * @param services those of its ports' exposures that have a Service
 */
public record Parts(String name, int secrets, List<Expose> services, boolean job) {
    static final Parts NONE = new Parts("", 0, List.of(), false);

    private static final String NAME = Mark.PREFIX + "parts";
    private static final String SECRETS = Mark.PREFIX + "secrets";
    private static final String SERVICES = Mark.PREFIX + "services";
    private static final String JOB = Mark.PREFIX + "job";
    private static final List<Expose> SERVED = List.of(Expose.CLUSTER, Expose.PUBLIC);
    private static final Pattern VALID_NAME = Pattern.compile("[a-z][a-z0-9-]{0,55}");
    private static final int MOST_SECRETS = 100_000;

    /** Where Muster may make no Services, the pod's own address serves inside the cluster. */
    public static Parts of(Assignment assignment, List<Feature> supported, long random) {
        Run run = assignment.run();
        String stem = Manifests.stem(assignment.berth().instance().name());
        // A Service's name must begin with a letter.
        String name = "%s%s-%012x".formatted(Character.isLetter(stem.charAt(0)) ? "" : "i", stem, random >>> 16);
        List<Expose> services = SERVED.stream()
                .filter(expose -> supported.contains(Feature.EXPOSE)
                        && run.ports().stream().anyMatch(port -> port.expose() == expose))
                .toList();
        var parts = new Parts(name, SecretLayout.count(run), services, run.isJob());
        return parts.isEmpty() ? NONE : parts;
    }

    static Parts read(JsonNode notes) {
        String name = notes.path(NAME).asText();
        if (!VALID_NAME.matcher(name).matches()) return NONE;
        List<String> services = List.of(notes.path(SERVICES).asText().split(",", -1));
        return new Parts(
                name,
                Math.min(notes.path(SECRETS).asInt(), MOST_SECRETS),
                SERVED.stream()
                        .filter(expose -> services.contains(Spelling.of(expose)))
                        .toList(),
                notes.path(JOB).asBoolean());
    }

    public List<String> secretNames() {
        return IntStream.range(0, secrets).mapToObj(this::secretName).toList();
    }

    public List<String> serviceNames() {
        return services.stream().map(this::serviceName).toList();
    }

    String secretName(int index) {
        return name + "-" + index;
    }

    /** Public ports have a Service of their own, since its type opens all the ports that it has. */
    String serviceName(Expose expose) {
        return expose == Expose.PUBLIC ? name + "-public" : name;
    }

    boolean isEmpty() {
        return secrets == 0 && services.isEmpty() && !job;
    }

    JsonObject notes() {
        return isEmpty()
                ? new JsonObject()
                : JsonObject.of(
                        NAME,
                        name,
                        SECRETS,
                        Integer.toString(secrets),
                        SERVICES,
                        services.stream().map(Spelling::of).collect(Collectors.joining(",")),
                        JOB,
                        Boolean.toString(job));
    }
}
