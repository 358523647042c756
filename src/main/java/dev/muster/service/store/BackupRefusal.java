package dev.muster.service.store;

/** Why a backup cannot be read or restored: one line for the operator, with the cause and the remedy. */
public final class BackupRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    BackupRefusal(String message) {
        super(message);
    }

    BackupRefusal(String message, Throwable cause) {
        super(message, cause);
    }
}
