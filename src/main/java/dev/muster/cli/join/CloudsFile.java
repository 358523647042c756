package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.model.CloudAccount;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cloud of OpenStack's {@code clouds.yaml}, with what {@code secure.yaml} beside it adds.
 *
 * @param credentials the {@code spec.openstack} of a ProviderConfig
 */
public record CloudsFile(String name, Document credentials, List<String> warnings) implements Joinable {
    /** Throws {@link Failure}. The file {@code -} is standard input. Without a name, it takes the only cloud. */
    public static CloudsFile read(Path file, InputStream in, @Nullable String wanted, @Nullable String region) {
        Section root = Section.read(FileKind.CLOUDS, file, in, new ConfigText());
        Map<String, Document> clouds = root.get("clouds").fields();
        if (clouds.isEmpty())
            throw new Failure(root.title() + " is no clouds.yaml: it has no clouds.", "Check the path after --clouds.");
        String name = wanted == null && clouds.size() == 1
                ? clouds.keySet().iterator().next()
                : wanted;
        Document cloud = name == null ? null : clouds.get(name);
        if (name == null || cloud == null) {
            throw new Failure(
                    "%s has %s. Its clouds are: %s."
                            .formatted(
                                    root.title(),
                                    name == null ? "several clouds" : "no cloud \"" + name + "\"",
                                    Section.listed(List.copyOf(clouds.keySet()))),
                    "Name one with --cloud.");
        }
        Section whole = root.part("The cloud \"%s\" in %s".formatted(name, root.title()), cloud)
                .part(merged(cloud, secrets(file, in, root.source()).getOrDefault(name, Document.NULL)));
        CloudAccess access = CloudAccess.in(whole, region);
        return new CloudsFile(name.replaceAll("[^A-Za-z0-9_.-]+", "-"), access.credentials(), access.warnings());
    }

    /** The upper one wins, field by field. */
    static Document merged(Document lower, Document upper) {
        if (!lower.isObject() || !upper.isObject()) return upper.text().isEmpty() ? lower : upper;
        Document result = lower;
        for (Map.Entry<String, Document> field : upper.fields().entrySet())
            result = result.with(
                    field.getKey(),
                    merged(lower.fields().getOrDefault(field.getKey(), Document.NULL), field.getValue()));
        return result;
    }

    @Override
    public String provider() {
        return CloudAccount.OPENSTACK;
    }

    @Override
    public Document appliedTo(Document spec) {
        return spec;
    }

    /** Dashboards call every cloud {@code openstack}. A field that only one of the two has shows no difference. */
    @Override
    public Optional<String> difference(Document cluster, Document config) {
        Document known = config.get("spec.openstack");
        return Stream.of("authUrl", "region", "projectId", "projectName")
                .filter(field -> known.has(field)
                        && credentials.has(field)
                        && !bare(known.text(field)).equals(bare(credentials.text(field))))
                .map(field -> "the " + field + " " + known.text(field))
                .findFirst();
    }

    @Override
    public String ifMoved() {
        return "If it is this cloud all the same, change its ProviderConfig with `muster patch` first.";
    }

    @Override
    public String toString() {
        return name + " at " + credentials.text("authUrl");
    }

    private static String bare(String value) {
        return value.replaceFirst("(/v3)?/*$", "");
    }

    private static Map<String, Document> secrets(Path file, InputStream in, ConfigText source) {
        if (file.toString().equals("-")) return Map.of();
        return Stream.of("secure.yaml", "secure.yml", "secure.json")
                .map(file::resolveSibling)
                .filter(Files::exists)
                .findFirst()
                .map(secure -> Section.read(FileKind.CLOUDS, secure, in, source)
                        .get("clouds")
                        .fields())
                .orElse(Map.of());
    }
}
