package dev.muster.agent.container;

import java.io.IOException;
import java.util.regex.Pattern;

/** The name of an image, which can be read as nothing else: not as an option, and not as a path of the host. */
public final class ImageName {
    private static final int LONGEST = 512;
    private static final String HOST = "(?:[A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9A-Fa-f:]+])(?::[0-9]+)?";
    private static final String STEP = "[a-z0-9][a-z0-9._-]*";
    private static final Pattern GRAMMAR = Pattern.compile(
            "(?:" + HOST + "/)?" + STEP + "(?:/" + STEP + ")*(?::\\w[\\w.-]{0,127})?(?:@[a-z0-9]+:[0-9a-f]{32,})?");

    private final String written;

    private ImageName(String written) {
        this.written = written;
    }

    public static ImageName of(String written) throws IOException {
        if (written.length() <= LONGEST && GRAMMAR.matcher(written).matches()) return new ImageName(written);
        throw new IOException("its image is not of the form [HOST/]NAME[:TAG][@DIGEST], with NAME in lower case");
    }

    String written() {
        return written;
    }

    /** With the registry that docker and Kubernetes would take. Podman would search, ask or refuse instead. */
    String qualified() {
        int slash = written.indexOf('/');
        if (slash < 0) return "docker.io/library/" + written;
        String first = written.substring(0, slash);
        return first.equals("localhost") || first.matches(".*[.:A-Z].*") ? written : "docker.io/" + written;
    }
}
