package dev.muster.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A machine to make.
 *
 * @param name at most 63 small letters, digits and '-', and different for each uid
 * @param image an image or template, by name or id
 * @param disks empty ones beside the system's, which go when the machine does: bytes, by type of storage
 * @param userData for cloud-init
 * @param attempt the same when a call is repeated after an unknown outcome, and higher when a new machine is meant
 */
public record Blueprint(
        MachineMark mark,
        String name,
        String image,
        Flavor flavor,
        Map<String, Long> disks,
        @Nullable Confidential userData,
        int attempt) {
    public Blueprint {
        disks = Map.copyOf(disks);
    }

    /** A name that any cloud and any resolver takes. */
    public static String nameFor(String name, String uid) {
        return Spelling.hostName(name, 54) + "-" + Spelling.hostName(uid, 8);
    }
}
