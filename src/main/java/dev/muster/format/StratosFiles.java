package dev.muster.format;

import dev.muster.model.Application;
import dev.muster.model.Manifest;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The Stratos documents of one apply. Applications wait until all are read, because their policies may come later. */
final class StratosFiles {
    private final String namespace;
    private final Findings findings;
    private final StratosPolicies policies = new StratosPolicies();
    private final List<Waiting> applications = new ArrayList<>();
    private final Map<List<Object>, Given> given = new HashMap<>();
    private boolean hasApplications;

    private record Waiting(StratosApplication application, StratosNotes notes, List<String> warnings) {}

    private record Given(Resource resource, Place place) {}

    StratosFiles(String namespace, Findings findings) {
        this.namespace = namespace;
        this.findings = findings;
    }

    /** The definitions in the document that have not come before. Warnings about a policy are left in the findings. */
    List<Manifest> add(Node.Fields document) {
        var notes = new StratosNotes(document, "", findings);
        int errors = findings.errorCount();
        var defined = new ArrayList<Resource>();
        switch (Objects.requireNonNull(StratosDialect.sortOf(document))) {
            case CARTRIDGE ->
                read(notes, StratosCartridge.class)
                        .map(cartridge -> cartridge.toComponent(namespace, notes))
                        .ifPresent(defined::add);
            case GROUP -> read(notes, StratosGroup.class).ifPresent(group -> group.define(namespace, notes, defined));
            case APPLICATION -> {
                hasApplications = true;
                read(notes, StratosApplication.class)
                        .ifPresent(read -> applications.add(new Waiting(read, notes, findings.takeWarnings())));
            }
            case AUTOSCALING_POLICY ->
                read(notes, StratosPolicy.Autoscaling.class).ifPresent(read -> policies.add(read, notes));
            case DEPLOYMENT_POLICY ->
                read(notes, StratosPolicy.Deployment.class).ifPresent(read -> policies.add(read, notes));
            case APPLICATION_POLICY ->
                read(notes, StratosPolicy.Bursting.class).ifPresent(read -> policies.add(read, notes));
            case NETWORK_PARTITION ->
                read(notes, StratosPolicy.Network.class).ifPresent(read -> policies.add(read, notes));
            case SIGN_UP ->
                findings.warn("An application sign-up", "is skipped: Muster has no tenants, and fetches no artifacts");
            case DOMAIN_MAPPINGS ->
                findings.warn("A list of domain mappings", "is skipped: Muster has no load balancer of its own");
            case KUBERNETES_CLUSTER ->
                findings.warn(
                        "A Kubernetes cluster of Stratos",
                        "is skipped: register it as a Cluster, with the ids of its partitions as labels");
        }
        if (defined.isEmpty() || findings.errorCount() > errors) return List.of();
        // The document's own resource is the last, after the groups within it, and gets the warnings.
        List<String> warnings = findings.takeWarnings();
        var manifests = new ArrayList<Manifest>();
        for (int i = 0; i < defined.size(); i++) {
            if (isNew(defined.get(i), notes))
                manifests.add(new Manifest(defined.get(i), i == defined.size() - 1 ? warnings : List.of()));
        }
        return manifests;
    }

    /** Hands over each application with its document. */
    void finish(BiConsumer<Node, Manifest> taker) {
        // A policy that could not be read would be reported as missing too.
        if (findings.errorCount() > 0) return;
        for (Waiting waiting : applications) {
            if (findings.isFull()) return;
            int errors = findings.errorCount();
            Application application = waiting.application()
                    .toApplication(
                            namespace,
                            policies.seenFrom(waiting.notes().document().place()),
                            waiting.notes());
            var warnings = new ArrayList<>(waiting.warnings());
            warnings.addAll(findings.takeWarnings());
            if (application != null && findings.errorCount() == errors && isNew(application, waiting.notes()))
                taker.accept(waiting.notes().document(), new Manifest(application, warnings));
        }
    }

    /** Whether there are policies, and no application that could take them in. */
    boolean hasIdlePolicies() {
        return !hasApplications && !policies.isEmpty();
    }

    private <T> Optional<T> read(StratosNotes notes, Class<T> type) {
        return Optional.ofNullable(Codecs.read(notes.document(), type, Codec.Author.FOREIGN, findings));
    }

    /** Every folder of a Stratos user has its own copy of the definitions that it needs. */
    private boolean isNew(Resource resource, StratosNotes notes) {
        Given first = given.putIfAbsent(
                List.of(resource.kind(), resource.key()),
                new Given(resource, notes.document().place()));
        if (first != null && !first.resource().equals(resource))
            notes.error(
                    "",
                    "%s %s is not the same here as at %s; make them alike, or rename one"
                            .formatted(
                                    Spelling.of(resource.kind()),
                                    resource.metadata().name(),
                                    first.place()));
        return first == null;
    }
}
