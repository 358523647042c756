package dev.muster.format;

import dev.muster.model.Bytes;
import dev.muster.model.Component;
import dev.muster.model.ComponentSpec;
import dev.muster.model.Cpu;
import dev.muster.model.Default;
import dev.muster.model.DefinitionStatus;
import dev.muster.model.Expose;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Needs;
import dev.muster.model.Require;
import dev.muster.model.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A cartridge of Stratos, which becomes a component that runs a container. */
record StratosCartridge(
        String type,
        @Nullable String provider,
        @Nullable String category,
        @Nullable String version,
        @Nullable String displayName,
        @Nullable String description,
        @Nullable String host,
        boolean multiTenant,
        @Nullable Node loadBalancingIPType,
        List<PortMapping> portMapping,
        @Nullable Node deployment,
        @Nullable Node persistence,
        List<Iaas> iaasProvider,
        List<String> metadataKeys,
        List<StratosProperty> property) {
    static final String NO_TENANTS = "is ignored: Muster has namespaces, and no tenants within an application";

    private static final String KUBERNETES = "kubernetes";

    enum PortType {
        NODE_PORT,
        CLUSTER_IP
    }

    record PortMapping(
            @Nullable String name,
            @Default("tcp") String protocol,
            int port,
            @Default("0") int proxyPort,
            @Nullable PortType kubernetesPortType) {
        PortMapping {
            Require.between("port", port, 1, 65_535);
            Require.between("proxyPort", proxyPort, 0, 65_535);
        }
    }

    record Iaas(
            @Default("") String type,
            @Nullable String name,
            @Nullable String imageId,
            @Nullable Node networkInterfaces,
            List<StratosProperty> property) {
        boolean isKubernetes() {
            return type.toLowerCase(Locale.ROOT).startsWith(KUBERNETES);
        }
    }

    StratosCartridge {
        Require.name("type", type);
        Require.distinct("portMapping", portMapping, "port", PortMapping::port);
        Require.that(
                iaasProvider.stream().anyMatch(iaas -> iaas.imageId() != null),
                "iaasProvider",
                "must have an entry with an imageId, the container image to run");
    }

    /** Null after an error. */
    @Nullable
    Component toComponent(String namespace, StratosNotes notes) {
        if (multiTenant) notes.warn("multiTenant", NO_TENANTS);
        notes.ignore(
                "loadBalancingIPType", loadBalancingIPType, "each port's endpoint has the address that works for it");
        notes.ignore("deployment", deployment, "Muster puts no artifacts into a container");
        warnOfPersistence(persistence, notes);
        int chosen = choose(notes);
        Iaas iaas = iaasProvider.get(chosen);
        var settings = new ContainerSettings();
        var payload = new HashMap<>(StratosProperty.payloadOf(property, notes, settings));
        payload.putAll(StratosProperty.payloadOf(iaas.property(), notes.at("iaasProvider", chosen), settings));
        List<Run.Port> ports = ports(notes);
        Run run = notes.made(
                "portMapping",
                () -> Run.of(
                        new Run.Container(
                                Objects.requireNonNull(iaas.imageId()), List.of(), List.of(), settings.pullSecret),
                        List.of(),
                        ports));
        if (run == null) return null;
        var needs = new Needs(settings.cpu, settings.memory, null, Map.of(), Map.of(), List.of());
        ComponentSpec spec = notes.made(
                "metadataKeys",
                () -> new ComponentSpec(
                        description,
                        run,
                        needs,
                        null,
                        metadataKeys.stream().distinct().toList(),
                        host,
                        payload));
        var metadata = Metadata.of(new Key(namespace, type), Map.of(), annotations());
        return spec == null ? null : new Component(metadata, spec, new DefinitionStatus());
    }

    static void warnOfPersistence(@Nullable Node persistence, StratosNotes notes) {
        notes.ignore("persistence", persistence, "no volume is made, so data last only as long as an instance");
    }

    /** The position of the provider whose image is run. */
    private int choose(StratosNotes notes) {
        int chosen = IntStream.range(0, iaasProvider.size())
                .filter(i -> iaasProvider.get(i).imageId() != null)
                .boxed()
                .min(Comparator.comparing(i -> !iaasProvider.get(i).isKubernetes()))
                .orElseThrow();
        for (int i = 0; i < iaasProvider.size(); i++) {
            if (i != chosen)
                notes.at("iaasProvider", i)
                        .warn("", "is ignored: every cluster runs the image of iaasProvider[" + chosen + "]");
        }
        Iaas iaas = iaasProvider.get(chosen);
        StratosNotes own = notes.at("iaasProvider", chosen);
        if (!iaas.isKubernetes())
            own.warn(
                    "imageId",
                    "is run as a container image, though its provider is " + Wording.quoted(iaas.type()) + " and not "
                            + KUBERNETES);
        own.ignore("networkInterfaces", iaas.networkInterfaces(), "the cluster decides the network");
        return chosen;
    }

    private List<Run.Port> ports(StratosNotes cartridge) {
        var ports = new ArrayList<Run.Port>();
        for (int i = 0; i < portMapping.size(); i++) {
            PortMapping mapping = portMapping.get(i);
            StratosNotes notes = cartridge.at("portMapping", i);
            String protocol = mapping.protocol().toLowerCase(Locale.ROOT);
            if (protocol.equals("udp")) notes.warn("protocol", "is ignored: every port is TCP");
            if (mapping.proxyPort() > 0)
                notes.warn("proxyPort", "makes the port public, but its cluster picks the outside number");
            boolean open = mapping.proxyPort() > 0 || mapping.kubernetesPortType() == PortType.NODE_PORT;
            String name = mapping.name() != null ? mapping.name() : protocol + "-" + mapping.port();
            Run.Port port = notes.made(
                    mapping.name() != null ? "name" : "protocol",
                    () -> new Run.Port(name, mapping.port(), open ? Expose.PUBLIC : Expose.CLUSTER));
            if (port != null) ports.add(port);
        }
        return ports;
    }

    private Map<String, String> annotations() {
        var annotations = new HashMap<String, String>();
        if (provider != null) annotations.put("stratos/provider", provider);
        if (category != null) annotations.put("stratos/category", category);
        if (version != null) annotations.put("stratos/version", version);
        if (displayName != null) annotations.put("stratos/display-name", displayName);
        return annotations;
    }

    /** What the properties say of the container. An amount of 0 is how Stratos says that there is no limit. */
    private static final class ContainerSettings implements StratosProperty.Known {
        private @Nullable Cpu cpu;
        private @Nullable Bytes memory;
        private @Nullable String pullSecret;

        @Override
        public boolean take(StratosProperty property, StratosNotes notes) {
            String value = property.value();
            if (property.is("KUBERNETES_CONTAINER_CPU")) cpu = value.isEmpty() ? null : cpu(value, notes);
            else if (property.is("KUBERNETES_CONTAINER_MEMORY")) memory = value.isEmpty() ? null : memory(value, notes);
            else if (property.is("IMAGE_PULL_SECRETS")) pullSecret = value.isEmpty() ? null : pullSecret(value, notes);
            else return false;
            return true;
        }

        private static @Nullable Cpu cpu(String value, StratosNotes notes) {
            Cpu read = notes.made("value", () -> Quantities.cpu(value));
            return read == null || read.millis() == 0 ? null : read;
        }

        /** The first releases of 4.1 count megabytes, and the later ones take a quantity of Kubernetes. */
        private static @Nullable Bytes memory(String value, StratosNotes notes) {
            Bytes read = notes.made("value", () -> Quantities.bytes(value));
            if (read == null || read.count() == 0) return null;
            if (read.count() >= Bytes.MIB || !value.chars().allMatch(Character::isDigit)) return read;
            notes.warn("value", "has no unit, and is taken as " + read.count() + "Mi");
            return new Bytes(read.count() * Bytes.MIB);
        }

        private static @Nullable String pullSecret(String value, StratosNotes notes) {
            String name = value.split(",", 2)[0].strip();
            if (!Require.isName(name)) {
                notes.error("value", "must be the name of a Secret with the keys username and password");
                return null;
            }
            if (!name.equals(value)) notes.warn("value", "names several secrets; only the first is used");
            return name;
        }
    }
}
