package dev.muster.cli;

import dev.muster.cli.terminal.Terminal;

/** Says what goes on without the command, if Ctrl-C or SIGTERM ends it. The exit status stays that of the signal. */
final class PartingNote {
    private PartingNote() {}

    static void during(Terminal terminal, String note, Runnable work) {
        var hook = new Thread(() -> terminal.note(note), "parting-note");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            work.run();
        } finally {
            withdraw(hook);
        }
    }

    private static void withdraw(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            return;
        }
    }
}
