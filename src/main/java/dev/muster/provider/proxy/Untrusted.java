package dev.muster.provider.proxy;

/** Muster and the site cannot be shown to be who they should be, which says nothing of the site's health. */
final class Untrusted extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The message gives the cause and the remedy. */
    Untrusted(String message) {
        super(message, null, false, false);
    }
}
