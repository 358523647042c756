package dev.muster.model;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code members}, for a clustered control plane. A member listens for the others at its address,
 * and at the port after that.
 *
 * @param self which of them this process is
 * @param lease how long a member may be silent before the others take over its work
 * @param privateNetwork says that only members reach the first of those ports, which has no TLS
 */
public record MemberSettings(
        @Nullable String self,
        Map<String, HostPort> all,
        @Default("5s") Duration lease,
        boolean privateNetwork) {
    private static final int LONGEST_NAME = 63;

    public MemberSettings {
        all = Collections.unmodifiableMap(new TreeMap<>(all));
        all.forEach((name, address) -> {
            Require.name("all", name);
            Require.that(
                    name.length() <= LONGEST_NAME,
                    "all." + name,
                    "must have a name of at most " + LONGEST_NAME + " characters");
            Require.that(
                    address.port() > 0 && address.port() < 65_535, "all." + name, "must have a port from 1 to 65534");
            Require.that(
                    !Set.of("0.0.0.0", "::").contains(address.host()),
                    "all." + name,
                    "must be an address at which the others reach it");
        });
        var taken = new HashSet<HostPort>();
        all.forEach((name, address) -> Require.that(
                taken.add(address) && taken.add(busAt(address)),
                "all." + name,
                "shares a port with another member: each uses its own and the next"));
        Require.that(
                self == null || all.containsKey(self),
                "self",
                "must be one of the names in members.all: " + all.keySet());
        Require.between("lease", lease, Duration.ofSeconds(1), Duration.ofMinutes(1));
    }

    /** Where the member with this address has its event bus. */
    public static HostPort busAt(HostPort member) {
        return new HostPort(member.host(), member.port() + 1);
    }

    public List<String> others() {
        return all.keySet().stream().filter(name -> !name.equals(self)).toList();
    }
}
