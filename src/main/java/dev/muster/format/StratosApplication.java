package dev.muster.format;

import dev.muster.model.Application;
import dev.muster.model.ApplicationSpec;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Autoscale;
import dev.muster.model.ComponentUse;
import dev.muster.model.Default;
import dev.muster.model.Dependencies;
import dev.muster.model.Failover;
import dev.muster.model.GroupUse;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Placement;
import dev.muster.model.Require;
import dev.muster.model.Rollout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An application of Stratos. The console writes {@code dependencies} beside {@code components}, and the samples within. */
record StratosApplication(
        String applicationId,
        @Nullable String alias,
        @Nullable String name,
        @Nullable String description,
        @Nullable Node status,
        boolean multiTenant,
        Components components,
        @Nullable StratosDependencies dependencies,
        List<StratosProperty> property) {
    record Components(
            List<GroupEntry> groups,
            List<CartridgeEntry> cartridges,
            @Nullable StratosDependencies dependencies) {
        Components {
            Require.that(!groups.isEmpty() || !cartridges.isEmpty(), "", "must have cartridges or groups");
        }
    }

    record GroupEntry(
            String name,
            @Nullable String alias,
            @Nullable Integer groupMinInstances,
            @Nullable Integer groupMaxInstances,
            @Nullable String deploymentPolicy,
            List<CartridgeEntry> cartridges,
            List<GroupEntry> groups,
            @Nullable StratosDependencies dependencies) {
        GroupEntry {
            Require.name("name", name);
        }

        @Nullable
        GroupUse toUse(StratosPolicies.View policies, StratosNotes notes) {
            int min = least(groupMinInstances, "groupMinInstances", notes);
            int max = most(groupMaxInstances, min);
            Placement placement = deploymentPolicy == null
                    ? null
                    : policies.placementOfGroup(deploymentPolicy, max, notes.at("deploymentPolicy"));
            List<ComponentUse> members = usesOf(cartridges, policies, notes);
            List<GroupUse> inner = groupsOf(groups, policies, notes);
            Dependencies own = dependencies == null ? null : dependencies.toDependencies(notes.at("dependencies"));
            return notes.made(
                    Map.of("alias", "alias", "min", "groupMinInstances", "max", "groupMaxInstances"),
                    () -> new GroupUse(alias, name, min, max, placement, members, inner, own));
        }
    }

    record CartridgeEntry(
            String type,
            @Nullable Integer cartridgeMin,
            @Nullable Integer cartridgeMax,
            @Default("{}") Subscription subscribableInfo) {
        CartridgeEntry {
            Require.name("type", type);
        }

        @Nullable
        ComponentUse toUse(StratosPolicies.View policies, StratosNotes notes) {
            Subscription info = subscribableInfo;
            StratosNotes within = notes.at("subscribableInfo");
            String minField = cartridgeMin == null ? "subscribableInfo.minMembers" : "cartridgeMin";
            String maxField = cartridgeMax == null ? "subscribableInfo.maxMembers" : "cartridgeMax";
            int min = least(cartridgeMin == null ? info.minMembers() : cartridgeMin, minField, notes);
            int max = most(cartridgeMax == null ? info.maxMembers() : cartridgeMax, min);
            info.warnOfIgnored(cartridgeMin, cartridgeMax, within);
            Map<String, String> payload = StratosProperty.payloadOf(info.property(), within);
            Autoscale autoscale = info.autoscalingPolicy() == null
                    ? null
                    : policies.autoscale(info.autoscalingPolicy(), within.at("autoscalingPolicy"));
            Placement placement = info.deploymentPolicy() == null
                    ? null
                    : policies.placement(info.deploymentPolicy(), within.at("deploymentPolicy"));
            return notes.made(
                    Map.of("alias", "subscribableInfo.alias", "min", minField, "max", maxField),
                    () -> new ComponentUse(
                            info.alias(),
                            type,
                            null,
                            null,
                            null,
                            List.of(),
                            null,
                            payload,
                            min,
                            max,
                            autoscale,
                            placement,
                            Failover.STANDARD,
                            Rollout.STANDARD,
                            false));
        }
    }

    /** Early files give the numbers here, as {@code minMembers} and {@code maxMembers}. */
    record Subscription(
            @Nullable String alias,
            @Nullable String autoscalingPolicy,
            @Nullable String deploymentPolicy,
            @Nullable Integer minMembers,
            @Nullable Integer maxMembers,
            @Nullable Node artifactRepository,
            @Nullable Node dependencyAliases,
            @Nullable Node persistence,
            List<StratosProperty> property) {
        void warnOfIgnored(@Nullable Integer cartridgeMin, @Nullable Integer cartridgeMax, StratosNotes notes) {
            if (isOverruled(minMembers, cartridgeMin)) notes.warn("minMembers", "is ignored: cartridgeMin counts");
            if (isOverruled(maxMembers, cartridgeMax)) notes.warn("maxMembers", "is ignored: cartridgeMax counts");
            notes.ignore(
                    "artifactRepository",
                    artifactRepository,
                    "Muster fetches no artifacts, so the image must hold them");
            notes.ignore("dependencyAliases", dependencyAliases, "a part is told of those that start before it");
            StratosCartridge.warnOfPersistence(persistence, notes);
        }

        private static boolean isOverruled(@Nullable Integer members, @Nullable Integer counted) {
            return members != null && members != 0 && counted != null && !counted.equals(members);
        }
    }

    StratosApplication {
        Require.name("applicationId", applicationId);
        Require.that(
                dependencies == null || components.dependencies() == null,
                "dependencies",
                "is given twice, also in components; keep one");
    }

    /** Null after an error. */
    @Nullable
    Application toApplication(String namespace, StratosPolicies.View policies, StratosNotes notes) {
        if (multiTenant) notes.warn("multiTenant", StratosCartridge.NO_TENANTS);
        StratosNotes within = notes.at("components");
        List<ComponentUse> members = usesOf(components.cartridges(), policies, within);
        List<GroupUse> groups = groupsOf(components.groups(), policies, within);
        Dependencies order = components.dependencies() != null
                ? components.dependencies().toDependencies(within.at("dependencies"))
                : dependencies != null ? dependencies.toDependencies(notes.at("dependencies")) : Dependencies.NONE;
        Map<String, String> payload = StratosProperty.payloadOf(property, notes);
        if (members.isEmpty() && groups.isEmpty()) return null;
        var annotations = new HashMap<String, String>();
        if (alias != null) annotations.put("stratos/alias", alias);
        if (name != null) annotations.put("stratos/display-name", name);
        var metadata = Metadata.of(new Key(namespace, applicationId), Map.of(), annotations);
        var spec = new ApplicationSpec(description, members, groups, order, null, payload);
        return notes.made("applicationId", () -> new Application(metadata, spec, ApplicationStatus.NEW));
    }

    private static List<ComponentUse> usesOf(
            List<CartridgeEntry> entries, StratosPolicies.View policies, StratosNotes notes) {
        var uses = new ArrayList<ComponentUse>();
        for (int i = 0; i < entries.size(); i++) {
            ComponentUse use = entries.get(i).toUse(policies, notes.at("cartridges", i));
            if (use != null) uses.add(use);
        }
        return uses;
    }

    private static List<GroupUse> groupsOf(
            List<GroupEntry> entries, StratosPolicies.View policies, StratosNotes notes) {
        var uses = new ArrayList<GroupUse>();
        for (int i = 0; i < entries.size(); i++) {
            GroupUse use = entries.get(i).toUse(policies, notes.at("groups", i));
            if (use != null) uses.add(use);
        }
        return uses;
    }

    private static int least(@Nullable Integer given, String field, StratosNotes notes) {
        if (given == null) return 1;
        if (given == 0) notes.warn(field, "is taken as 1: a part with nothing running cannot be active");
        return given == 0 ? 1 : given;
    }

    /** Stratos writes 0 for a number that it was not given. */
    private static int most(@Nullable Integer given, int least) {
        return given == null || given == 0 ? least : given;
    }
}
