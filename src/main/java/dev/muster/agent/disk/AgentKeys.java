package dev.muster.agent.disk;

import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Pin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Optional;

/** What an agent keeps of who it is, and of who its server is. */
public record AgentKeys(Path data) {
    /** The certificate and its key are one file, so that a crash cannot part them. */
    public Path identityFile() {
        return data.resolve("agent.pem");
    }

    public Path pinFile() {
        return data.resolve("server.pin");
    }

    public Optional<Identity> identity() throws IOException {
        if (!Files.exists(identityFile())) return Optional.empty();
        try {
            String whole = Files.readString(identityFile());
            return Optional.of(Identity.read(whole, whole));
        } catch (GeneralSecurityException | IOException damaged) {
            throw new IOException(
                    "Cannot use %s: %s. Delete it, and join with a new token."
                            .formatted(identityFile(), damaged.getMessage()),
                    damaged);
        }
    }

    public Optional<Pin> pin() throws IOException {
        if (!Files.exists(pinFile())) return Optional.empty();
        return Optional.of(Pin.parse(Files.readString(pinFile()))
                .orElseThrow(() -> new IOException("%s is damaged. Delete it, and give --ca.".formatted(pinFile()))));
    }

    public void keep(Identity identity) throws IOException {
        DurableFiles.store(identityFile(), identity.whole().text());
    }

    public void keep(Pin pin) throws IOException {
        DurableFiles.store(pinFile(), pin + "\n");
    }
}
