package dev.muster.cli.options;

import dev.muster.cli.client.WrongUsage;
import dev.muster.rpc.pki.ClientTls;
import dev.muster.rpc.pki.Trust;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The token that an agent shows its server, and the authority by which it knows that server. Each may be absent. */
public final class AgentCredentials {
    private static final int LONGEST_TOKEN = 4096;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "A join token, or any other. Default: MUSTER_TOKEN. An agent that has joined needs none.")
    @Nullable
    String token;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Read the token from a file, which keeps it out of the process list.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--ca",
            paramLabel = "FILE|DIGEST",
            description = "The server's certificate authority, unless the token names it. Default: MUSTER_CA.")
    @Nullable
    String ca;

    public @Nullable ClientTls tls(Map<String, String> environment) {
        String given = ca != null ? ca : environment.getOrDefault("MUSTER_CA", "");
        if (ca == null && given.isBlank()) return null;
        try {
            return ClientTls.trusting(Trust.read(given));
        } catch (CertificateException unusable) {
            throw new WrongUsage("%s %s.".formatted(ca != null ? "--ca" : "MUSTER_CA", unusable.getMessage()));
        }
    }

    public @Nullable String token(Map<String, String> environment) throws IOException {
        if (token != null && tokenFile != null) throw new WrongUsage("Give --token or --token-file, not both.");
        String given = token != null ? token : environment.getOrDefault("MUSTER_TOKEN", "");
        String text = (tokenFile != null ? read(tokenFile) : given).strip();
        if (text.isEmpty()) return null;
        if (text.length() >= LONGEST_TOKEN || !text.matches("[!-~]+"))
            throw new WrongUsage("The token must be one word of plain ASCII.");
        return text;
    }

    private static String read(Path file) throws IOException {
        try (var input = Files.newInputStream(file)) {
            return new String(input.readNBytes(LONGEST_TOKEN), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            String why = Files.exists(file) ? unreadable.toString() : "there is no such file";
            throw new IOException("Cannot read the token from %s: %s.".formatted(file, why), unreadable);
        }
    }
}
