package dev.muster.testing;

import dev.muster.format.Json;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Ref;

/** Profiles for tests of the collector and of delivery. */
public final class Profiles {
    private static final ClusterSpec PLAIN = spec("{\"provider\": \"scripted\"}");

    private Profiles() {}

    public static ClusterSpec spec(String json) {
        return Json.read(json, ClusterSpec.class);
    }

    public static Ref ref(String name) {
        return new Ref(Key.DEFAULT_NAMESPACE, name, "uid-" + name);
    }

    public static Profile profile(String name, long revision) {
        return profile(name, revision, PLAIN.provider());
    }

    public static Profile profile(String name, long revision, String provider) {
        return new Profile(ref(name), revision, provider, PLAIN, false);
    }
}
