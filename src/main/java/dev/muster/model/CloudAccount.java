package dev.muster.model;

import java.util.List;
import java.util.Objects;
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
}
