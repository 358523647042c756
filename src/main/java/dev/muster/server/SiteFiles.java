package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.format.Json;
import dev.muster.model.HostPort;
import dev.muster.service.site.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A site's files in its data directory. Only their owner can read them. */
record SiteFiles(Path data) {
    static final String TOKEN_FILE = "site.token";

    private static final String MEMORY_FILE = "site.json";

    /** Made at the first call, as is the token. */
    String identity() throws IOException {
        return word("site.id", "[A-Za-z0-9_-]{1,128}", "1 to 128 letters, digits, '-' or '_'");
    }

    /** What Muster must show. */
    String token() throws IOException {
        return word(TOKEN_FILE, "[!-~]{1,1024}", "1 to 1024 ASCII letters, digits or signs, without spaces");
    }

    Memory memory() throws IOException {
        Path file = data.resolve(MEMORY_FILE);
        if (!Files.exists(file)) return Memory.BLANK;
        try {
            return Json.read(Files.readString(file), Memory.class);
        } catch (IllegalArgumentException damaged) {
            throw new StartFailure(
                    "%s is damaged. Restore it, or delete it: the site then forgets the epochs that it has seen, which its agents still know."
                            .formatted(file),
                    damaged);
        }
    }

    void keep(Memory memory) throws IOException {
        DurableFiles.store(data.resolve(MEMORY_FILE), Json.store(memory) + "\n");
    }

    /** Writes the documents that register the site, and gives their path. */
    Path writeRegistration(String name, HostPort address, String certificate) throws IOException {
        Path file = data.resolve("register.yaml");
        DurableFiles.store(file, """
                # Registers this site: muster apply -f register.yaml
                # It holds the site's token. The site writes it anew at each start, so make your changes in a copy.
                apiVersion: muster/v1
                kind: ProviderConfig
                metadata: {name: '%1$s'}
                spec:
                  proxy:
                    token: '%2$s'
                ---
                apiVersion: muster/v1
                kind: Cluster
                metadata: {name: '%1$s'}
                spec:
                  provider: proxy
                  address: '%3$s'
                  providerConfig: '%1$s'
                  proxy:
                    certificate: |
                %4$s""".formatted(name, token().replace("'", "''"), address, certificate.indent(6)));
        return file;
    }

    private String word(String name, String pattern, String inWords) throws IOException {
        Path file = data.resolve(name);
        String word = PrivateFiles.secret(file);
        if (word.matches(pattern)) return word;
        throw new StartFailure("%s must hold %s. Correct it, or delete it to get a new one.".formatted(file, inWords));
    }
}
