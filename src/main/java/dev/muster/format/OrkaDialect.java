package dev.muster.format;

import dev.muster.model.Default;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import dev.muster.model.Metadata;
import dev.muster.model.Needs;
import dev.muster.model.Placement;
import dev.muster.model.Require;
import dev.muster.model.Run;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Orka's workload files. Each is a template: it starts with no replicas, and applying it again keeps their number. */
final class OrkaDialect implements Dialect {
    private static final String PORT_NAME = "main";

    /** The id is that of a reply which is sent back; the name decides it. */
    private record Document(
            @Default("") String id,
            @Default(OrkaNotes.VERSION) String version,
            Body workload) {}

    record Body(
            String kind,
            String name,
            String image,
            @Default("") String registry,
            @Nullable Integer port,
            List<Node> environment,
            List<String> networks,
            List<String> network) {
        Body {
            Require.that(
                    Wording.folded(kind).equals(OrkaNotes.KIND),
                    "kind",
                    "must be container; was " + Wording.quoted(kind));
            Require.name("name", name);
            Require.notBlank("image", image);
            Require.that(
                    registry.isEmpty() || OrkaRegistry.named(registry).isPresent(),
                    "registry",
                    "must be docker, ghcr or podman, or be left out and written in the image; was "
                            + Wording.quoted(registry));
            if (port != null) Require.between("port", port, 1, 65_535);
            Require.that(networks.isEmpty() || network.isEmpty(), "network", "is another name for networks; keep one");
        }
    }

    @Override
    public boolean recognizes(Node.Fields document) {
        return document.find("apiversion") == null && document.find("workload") != null;
    }

    @Override
    public List<Manifest> read(Node.Fields document, String namespace, Findings findings) {
        return Dialect.one(workload(document, namespace, findings), findings);
    }

    /** Null after it has added an error to the findings. */
    static @Nullable Workload workload(Node.Fields document, String namespace, Findings findings) {
        if (document.find("workload") instanceof Node.Fields fields
                && fields.find("kind") instanceof Node.Text kind
                && Wording.folded(kind.text().strip()).equals("network")) {
            findings.error(
                    kind.place(),
                    "workload.kind",
                    "is network, but Muster does not manage networks; only kind container can be used");
            return null;
        }
        Document read = Codecs.read(document, Document.class, Codec.Author.FOREIGN, findings);
        if (read == null) return null;
        Body body = read.workload();
        int errors = findings.errorCount();
        List<Run.Variable> environment = OrkaEnvironment.read(body.environment(), findings);
        if (findings.errorCount() > errors) return null;
        if (!read.version().matches("[vV]?1(\\.0)*+"))
            findings.warn("version", Wording.quoted(read.version()) + " is not known, and is read as 1");

        Run run = Run.of(
                new Run.Container(image(body, findings), List.of(), List.of(), null),
                environment,
                body.port() == null ? List.of() : List.of(new Run.Port(PORT_NAME, body.port())));
        var notes = new OrkaNotes(read.version(), body.kind(), body.registry(), body.image(), networks(body, findings));
        var annotations = new HashMap<>(notes.annotations());
        annotations.put(Workload.TEMPLATE, "true");
        return new Workload(
                Metadata.of(new Key(namespace, body.name()), Map.of(), annotations),
                WorkloadSpec.of(null, run, Needs.NOTHING, Placement.ANYWHERE),
                WorkloadStatus.NEW);
    }

    private static String image(Body body, Findings findings) {
        OrkaRegistry registry = OrkaRegistry.named(body.registry()).orElse(null);
        if (registry == null) return body.image();
        if (!registry.serves(body.image()))
            findings.warn(
                    "workload.registry",
                    OrkaRegistry.namesHost(body.image())
                            ? "is ignored, because the image names a registry of its own"
                            : "podman names no one registry, so the host that runs the image chooses; to fix one, write it in the image");
        return registry.qualify(body.image());
    }

    private static List<String> networks(Body body, Findings findings) {
        List<String> networks = body.networks().isEmpty() ? body.network() : body.networks();
        if (!networks.isEmpty())
            findings.warn(
                    body.networks().isEmpty() ? "workload.network" : "workload.networks",
                    "is ignored: Muster does not manage networks, so the container is on its cluster's own");
        return networks;
    }
}
