package dev.muster.service.store;

import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Where PostgreSQL is, and how to sign in. Neither its text nor its errors show the password.
 *
 * @param rootCertificate a PEM file of the authorities to trust; given just when the mode verifies certificates
 */
public record Database(
        HostPort address,
        String name,
        String user,
        String password,
        SslMode sslMode,
        @Nullable String rootCertificate) {
    static final String SCHEMA = "muster";
    private static final Pattern URL = Pattern.compile("postgres(?:ql)?://(?<user>[^:@/]+)(?::(?<password>[^/]*))?@"
            + "(?<host>[\\w.-]+|\\[[0-9a-fA-F:.]+])(?::(?<port>[0-9]{1,5}))?/(?<name>[^/?@]+)(?:\\?(?<query>[^@]*))?");

    /** Throws {@link InvalidField} for anything but {@code postgresql://user:password@host:port/database}. */
    public static Database parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw invalid(
                    "must be postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded");
        }
        int port = Integer.parseInt(Objects.requireNonNullElse(parts.group("port"), "5432"));
        if (port < 1 || port > 65_535) throw invalid("must have a port from 1 to 65535");
        Map<String, String> parameters = parameters(parts.group("query"));
        return new Database(
                HostPort.parse(parts.group("host") + ":" + port),
                decode(parts.group("name")),
                decode(parts.group("user")),
                decode(Objects.requireNonNullElse(parts.group("password"), "")),
                sslMode(parameters.getOrDefault("sslmode", "prefer")),
                parameters.get("sslrootcert"));
    }

    /** For what must use JDBC, as migrations do. Its calls block. */
    public DataSource dataSource() {
        var source = new PGSimpleDataSource();
        source.setServerNames(new String[] {address.bracketedHost()});
        source.setPortNumbers(new int[] {address.port()});
        source.setDatabaseName(name);
        source.setUser(user);
        source.setPassword(password);
        source.setSslMode(sslMode.value);
        source.setSslRootCert(rootCertificate);
        return source;
    }

    PgConnectOptions options(String sessionName) {
        var tls = new ClientSSLOptions()
                .setTrustAll(rootCertificate == null)
                .setHostnameVerificationAlgorithm(sslMode == SslMode.VERIFY_FULL ? "HTTPS" : "");
        if (rootCertificate != null) tls.setTrustOptions(new PemTrustOptions().addCertPath(rootCertificate));
        var options = new PgConnectOptions()
                .setHost(address.host())
                .setPort(address.port())
                .setDatabase(name)
                .setUser(user)
                .setPassword(password)
                .setSslMode(sslMode)
                .setCachePreparedStatements(true)
                .setPreparedStatementCacheSqlLimit(8192)
                .addProperty("application_name", sessionName)
                .addProperty("search_path", SCHEMA)
                .addProperty("jit", "off");
        return sslMode == SslMode.DISABLE ? options : options.setSslOptions(tls);
    }

    @Override
    public String toString() {
        return "postgresql://" + user + "@" + address + "/" + name;
    }

    private static Map<String, String> parameters(@Nullable String query) {
        var parameters = new HashMap<String, String>();
        if (query == null || query.isEmpty()) return parameters;
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2 || !Set.of("sslmode", "sslrootcert").contains(sides[0])) {
                throw invalid("takes no parameters but sslmode=MODE and sslrootcert=FILE");
            }
            parameters.put(sides[0], decode(sides[1]));
        }
        boolean verifies = parameters.getOrDefault("sslmode", "").startsWith("verify-");
        if (verifies != parameters.containsKey("sslrootcert")) {
            throw invalid("must have sslrootcert=FILE together with sslmode=verify-ca or verify-full, or neither");
        }
        return parameters;
    }

    private static SslMode sslMode(String text) {
        return Stream.of(SslMode.values())
                .filter(mode -> mode.value.equals(text))
                .findFirst()
                .orElseThrow(() ->
                        invalid("must have an sslmode of disable, allow, prefer, require, verify-ca or verify-full"));
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesThePassword) {
            throw invalid("has a % that two hexadecimal digits do not follow; write it as %25");
        }
    }

    private static InvalidField invalid(String message) {
        return new InvalidField("database.url", message);
    }
}
