package dev.muster.cli.client;

/** The command line makes no sense, and nothing was changed. It ends the program with status 2. */
public final class WrongUsage extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WrongUsage(String message) {
        super(message);
    }
}
