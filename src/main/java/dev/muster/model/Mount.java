package dev.muster.model;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder whose content outlives the instance.
 *
 * @param size what to ask for where storage is claimed by size; it limits nothing on a host
 */
public record Mount(String name, String path, @Nullable Bytes size) {
    private static final Pattern NAME = Pattern.compile("[a-z]([a-z0-9-]{0,30}[a-z0-9])?");

    public Mount {
        Require.that(
                NAME.matcher(name).matches(),
                "name",
                "must be at most 32 small letters, digits or '-', start with a letter and not end with '-'");
        path = InstancePaths.tidy("path", path);
        Require.that(size == null || size.count() > 0, "size", "must be more than 0");
    }

    /** The variable that tells the instance this folder's absolute path. */
    public String variable() {
        return "VOLUME_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
