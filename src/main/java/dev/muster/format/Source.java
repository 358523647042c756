package dev.muster.format;

/** The bytes of one file or request body. The name appears in errors, and may be empty. */
public final class Source {
    private final String name;
    private final byte[] content;

    /** The content is not copied, and must not change afterwards. */
    public Source(String name, byte[] content) {
        this.name = name;
        this.content = content;
    }

    public String name() {
        return name;
    }

    public byte[] content() {
        return content;
    }
}
