package dev.muster.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to reach a cloud, but the credentials themselves.
 *
 * @param config names the credentials; a simulated cloud needs none
 * @param fake how a simulated cloud behaves
 */
public record CloudAccount(
        String provider,
        @Nullable Key config,
        CloudSpec spec,
        @Nullable FakeSpec fake) {
    public static final String OPENSTACK = "openstack";
    public static final String VSPHERE = "vsphere";
    public static final String AWS = "aws";
    public static final List<String> PROVIDERS = List.of(OPENSTACK, VSPHERE, AWS);

    /** Of a cloud that is itself a cluster. */
    public static CloudAccount of(Profile profile) {
        String config = profile.spec().providerConfig();
        return new CloudAccount(
                profile.provider(),
                config == null ? null : new Key(profile.cluster().namespace(), config),
                Objects.requireNonNullElse(profile.spec().cloud(), CloudSpec.NONE),
                profile.spec().fake());
    }

    /** A simulated cloud needs no credentials, and has whatever flavors are asked of it. */
    static CloudAccount of(String provider, @Nullable Key config, Provision provision, @Nullable FakeSpec fake) {
        if (!provider.equals(Settings.Providers.FAKE))
            return new CloudAccount(provider, config, provision.cloud(), null);
        Map<String, Resources> flavors = Stream.of(provision.flavorOf(true), provision.flavorOf(false))
                .distinct()
                .filter(Require::isName)
                .collect(Collectors.toMap(name -> name, name -> Resources.of(4000, 8 * Bytes.GIB)));
        return new CloudAccount(
                provider, null, new CloudSpec(null, null, null, null, null, null, List.of(), flavors), fake);
    }
}
