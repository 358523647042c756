package dev.muster.provider.kubernetes.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.Spelling;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of a program that prints an {@code ExecCredential}. No shell reads its arguments, and it gets no input. */
final class ExecPlugin {
    private static final int MOST_BYTES = 1 << 20;
    private static final int MOST_SHOWN = 300;
    private static final long TURN_MILLIS = 10;

    private final Credentials.Exec exec;
    private final Login base;
    private final ServerAddress server;
    private final Map<String, Confidential> variables;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final ByteArrayOutputStream errors = new ByteArrayOutputStream();

    ExecPlugin(Credentials.Exec exec, Login base, ServerAddress server) {
        this.exec = exec;
        this.base = base;
        this.server = server;
        this.variables = Objects.requireNonNullElse(exec.env(), Map.of());
    }

    /** Blocks, and throws {@link Unusable}. No message repeats the program's standard output, which is a secret. */
    Login run(Duration limit) throws InterruptedException {
        Process process = start();
        try {
            process.getOutputStream().close();
            awaitEnd(process, limit);
            if (process.exitValue() != 0) throw failure("exited with code " + process.exitValue() + lastError());
            return login();
        } catch (IOException broken) {
            throw failure("could not be read from");
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private Process start() {
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of(exec.command()), exec.args().stream().map(this::filledIn))
                        .toList());
        try {
            Map<String, String> environment = builder.environment();
            // These may hold the database's password.
            environment.keySet().removeIf(name -> name.startsWith("MUSTER_"));
            variables.forEach((name, value) -> {
                if (!name.startsWith(Credentials.Exec.SECRET_ARGUMENT)) environment.put(name, value.text());
            });
            environment.put("KUBERNETES_EXEC_INFO", question().encode());
            return builder.start();
        } catch (IllegalArgumentException invalid) {
            throw failure("has a variable that no environment can hold");
        } catch (IOException missing) {
            throw failure("cannot be started. It must be installed on the machine of Muster's server");
        }
    }

    private String filledIn(String argument) {
        int at = argument.lastIndexOf("$(" + Credentials.Exec.SECRET_ARGUMENT);
        Confidential value = at < 0 || !argument.endsWith(")")
                ? null
                : variables.get(argument.substring(at + 2, argument.length() - 1));
        return value == null ? argument : argument.substring(0, at) + value.text();
    }

    private JsonObject question() {
        var cluster = JsonObject.of("server", server.toString());
        String authority = base.tls().authority();
        if (authority != null)
            cluster.put("certificate-authority-data", Base64.getEncoder().encodeToString(authority.getBytes(UTF_8)));
        if (base.tls().serverName() != null)
            cluster.put("tls-server-name", base.tls().serverName());
        return JsonObject.of(
                "apiVersion", exec.apiVersion(),
                "kind", "ExecCredential",
                "spec", JsonObject.of("interactive", false, "cluster", cluster));
    }

    /** Reads only what is there, because a child of the program may hold its pipes open for ever. */
    private void awaitEnd(Process process, Duration limit) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        boolean ended;
        do {
            ended = process.waitFor(TURN_MILLIS, TimeUnit.MILLISECONDS);
            output.writeBytes(available(process.getInputStream()));
            errors.writeBytes(available(process.getErrorStream()));
            if (output.size() + errors.size() > MOST_BYTES) throw failure("printed more than " + new Bytes(MOST_BYTES));
            if (!ended && System.nanoTime() - deadline > 0)
                throw failure("did not end within " + Spelling.of(limit) + lastError());
        } while (!ended);
    }

    private static byte[] available(InputStream stream) throws IOException {
        return stream.readNBytes(stream.available());
    }

    private Login login() {
        JsonNode status = ApiServer.parse(Buffer.buffer(output.toByteArray()))
                .orElseThrow(() -> failure("printed no ExecCredential in JSON"))
                .path("status");
        String token = status.path("token").asText("").strip();
        String certificate = status.path("clientCertificateData").asText("");
        String key = status.path("clientKeyData").asText("");
        if (token.isEmpty() && (certificate.isEmpty() || key.isEmpty()))
            throw failure("printed neither a token nor a certificate with its key");
        if (!token.matches("[!-~]*")) throw failure("printed a token with characters that no token has");
        return new Login(
                certificate.isEmpty() ? base.tls() : base.tls().showing(certificate, new Confidential(key)),
                token.isEmpty() ? null : new Confidential(token),
                expiry(status.path("expirationTimestamp").asText("")));
    }

    private Instant expiry(String text) {
        try {
            return text.isEmpty() ? Instant.MAX : OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException malformed) {
            throw failure("printed an expirationTimestamp that is no RFC 3339 time");
        }
    }

    private String lastError() {
        String text = errors.toString(UTF_8);
        for (Confidential value : variables.values()) {
            if (!value.text().isBlank()) text = text.replace(value.text(), value.toString());
        }
        text = text.strip();
        String line = text.substring(text.lastIndexOf('\n') + 1).replaceAll("\\p{Cntrl}", " ");
        return line.isEmpty() ? "" : ", and said: " + line.substring(0, Math.min(line.length(), MOST_SHOWN));
    }

    private Unusable failure(String what) {
        return new Unusable("Its credential program " + exec.command() + " " + what + (what.endsWith(".") ? "" : "."));
    }
}
