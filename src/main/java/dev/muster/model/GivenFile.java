package dev.muster.model;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that is there when the instance starts.
 *
 * @param mode in octal
 */
public record GivenFile(
        String path,
        @Nullable String content,
        @Nullable SecretKey secret,
        @Nullable String mode) {
    private static final Pattern MODE = Pattern.compile("(0o?)?[0-7]{3}");

    public GivenFile {
        path = InstancePaths.tidy("path", path);
        Require.exactlyOne("content and secret", content, secret);
        if (mode != null) {
            Require.that(
                    MODE.matcher(mode).matches(),
                    "mode",
                    "must be three octal digits, such as 0644; was " + Require.quoted(mode));
            mode = "0" + mode.substring(mode.length() - 3);
        }
    }

    public int permissions(int otherwise) {
        return mode == null ? otherwise : Integer.parseInt(mode, 8);
    }
}
