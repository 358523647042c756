package dev.muster.rpc.pki;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Which servers a client believes. An authority of Muster's own signs for no server but its Muster, so under it no host
 * name is checked, and the server can be reached by any address. Under any other, the name must match.
 *
 * @param pins of authorities of Muster's own
 * @param certificates of any authorities, or of the server itself
 * @param system whether the authorities that the JDK knows take the place of the others
 */
public record Trust(List<Pin> pins, List<X509Certificate> certificates, boolean system) {
    private static final int LONGEST_FILE = 4 << 20;

    public Trust {
        pins = List.copyOf(pins);
        certificates = List.copyOf(certificates);
    }

    public static Trust of(Pin pin) {
        return new Trust(List.of(pin), List.of(), false);
    }

    /** From {@code sha256:HEX}, several with commas between, or the path of a PEM file. A failure's message follows the option's name. */
    public static Trust read(String given) throws CertificateException {
        if (given.strip().toLowerCase(Locale.ROOT).startsWith(Pin.PREFIX)) {
            var pins = new ArrayList<Pin>();
            for (String one : given.split(",", -1))
                pins.add(Pin.parse(one)
                        .orElseThrow(() -> new CertificateException(
                                "must be sha256: and 64 hexadecimal digits, as the server prints it at its start")));
            return new Trust(pins, List.of(), false);
        }
        if (given.contains("-----BEGIN"))
            throw new CertificateException("must be the path of a PEM file, not its text");
        try (InputStream file = Files.newInputStream(Path.of(given))) {
            return new Trust(
                    List.of(),
                    Identity.chainOf(new String(file.readNBytes(LONGEST_FILE), StandardCharsets.ISO_8859_1)),
                    false);
        } catch (IOException | InvalidPathException | CertificateException unusable) {
            throw new CertificateException(
                    "must be sha256:DIGEST or a PEM file of certificates, but %s cannot be used: %s"
                            .formatted(
                                    given,
                                    unusable instanceof NoSuchFileException
                                            ? "there is no such file"
                                            : unusable.getMessage()),
                    unusable);
        }
    }

    /** The authority of Muster's own that a chain claims to be from. That proves nothing. */
    public static Optional<Pin> claimedBy(List<X509Certificate> chain) {
        X509Certificate last = chain.get(chain.size() - 1);
        return isMusters(last) ? Optional.of(Pin.of(last)) : Optional.empty();
    }

    /** Those of the authorities that are Muster's own. */
    public List<Pin> own() {
        return Stream.concat(
                        pins.stream(),
                        certificates.stream().filter(Trust::isMusters).map(Pin::of))
                .toList();
    }

    public PeerCheck ofServers() {
        return new PeerCheck(this::checkServer);
    }

    private void checkServer(List<X509Certificate> chain, String authType, @Nullable SSLEngine engine)
            throws CertificateException {
        Optional<Pin> claimed = claimedBy(chain);
        if (claimed.isPresent() && own().contains(claimed.get())) {
            Shown.of(chain).requireServer(Instant.now());
        } else if (certificates.contains(chain.get(0))) {
            chain.get(0).checkValidity();
        } else if (claimed.isPresent()
                || (!system && certificates.stream().allMatch(Trust::isMusters))
                || engine == null) {
            throw new CertificateException("its certificate is from %s, which is not trusted%s"
                    .formatted(
                            claimed.map(pin -> "the authority " + pin)
                                    .orElse(chain.get(0)
                                            .getIssuerX500Principal()
                                            .getName()),
                            system || own().isEmpty()
                                    ? ""
                                    : "; expected "
                                            + String.join(
                                                    " or ",
                                                    own().stream()
                                                            .map(Pin::toString)
                                                            .toList())));
        } else {
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            engine.setSSLParameters(parameters);
            byPath().checkServerTrusted(chain.toArray(X509Certificate[]::new), authType, engine);
        }
    }

    private X509ExtendedTrustManager byPath() throws CertificateException {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            for (X509Certificate certificate : certificates)
                store.setCertificateEntry("ca-" + store.size(), certificate);
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(system ? null : store);
            return (X509ExtendedTrustManager) Objects.requireNonNull(factory.getTrustManagers()[0]);
        } catch (IOException | GeneralSecurityException broken) {
            throw new CertificateException(broken);
        }
    }

    private static boolean isMusters(X509Certificate certificate) {
        return certificate.getSubjectX500Principal().getName().startsWith("CN=" + Issuer.NAME);
    }
}
