package dev.muster.rpc.pki;

import dev.muster.model.Confidential;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A certificate authority of Muster's own. It does not expire; what it signs does. */
public final class Issuer {
    static final String NAME = "Muster authority ";

    /** A peer's clock may be behind ours. */
    static final Duration BACKDATING = Duration.ofDays(1);

    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

    private final Identity own;

    interface Extensions {
        void addTo(X509v3CertificateBuilder builder) throws IOException, GeneralSecurityException;
    }

    private Issuer(Identity own) {
        this.own = own;
    }

    public static Issuer create() {
        return around(PemKeys.pair());
    }

    /** For a process that stores nothing: the same secret always gives the same {@link #pin}. */
    public static Issuer derivedFrom(String secret) {
        return around(PemKeys.pair(Pin.sha256(("muster authority " + secret).getBytes(StandardCharsets.UTF_8))));
    }

    /** Takes what {@link #whole} gave. */
    public static Issuer read(String whole) throws GeneralSecurityException {
        return new Issuer(Identity.read(whole, whole));
    }

    /** When a third of its life has passed, which leaves its holder the rest to be offline in. */
    public static Instant renewalOf(X509Certificate issued) {
        Instant signed = issued.getNotBefore().toInstant().plus(BACKDATING);
        return signed.plus(
                Duration.between(signed, issued.getNotAfter().toInstant()).dividedBy(3));
    }

    public Confidential whole() {
        return own.whole();
    }

    public X509Certificate certificate() {
        return own.certificate();
    }

    public String pem() {
        return Identity.pem(own.chain());
    }

    public Pin pin() {
        return Pin.of(certificate());
    }

    /** With a new key, for these host names and IP addresses. It also serves to dial as Muster. */
    public Identity server(Collection<String> names, Instant now, Duration lifetime) {
        KeyPair pair = PemKeys.pair();
        GeneralName[] all = names.stream()
                .map(name ->
                        new GeneralName(IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .toArray(GeneralName[]::new);
        return new Identity(
                pair.getPrivate(),
                issue(
                        "Muster",
                        pair.getPublic(),
                        now,
                        lifetime,
                        builder -> builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(all))
                                .addExtension(
                                        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                                            KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
                                        }))));
    }

    /** The chain for a key that only dials. No client takes it for a server's. The name must need no escaping in X.500. */
    public List<X509Certificate> client(String name, PublicKey key, Instant now, Duration lifetime) {
        return issue(
                name,
                key,
                now,
                lifetime,
                builder -> builder.addExtension(
                        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)));
    }

    private List<X509Certificate> issue(String name, PublicKey key, Instant now, Duration lifetime, Extensions more) {
        var builder = new JcaX509v3CertificateBuilder(
                certificate(),
                serial(),
                Date.from(now.minus(BACKDATING)),
                Date.from(now.plus(lifetime)),
                new X500Principal("CN=" + name),
                key);
        X509Certificate signed = sign(
                builder,
                key,
                own.key(),
                same -> more.addTo(same.addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                        .addExtension(
                                Extension.authorityKeyIdentifier,
                                false,
                                new JcaX509ExtensionUtils()
                                        .createAuthorityKeyIdentifier(
                                                certificate().getPublicKey()))));
        return List.of(signed, certificate());
    }

    private static Issuer around(KeyPair pair) {
        var name =
                new X500Principal("CN=" + NAME + Pin.of(pair.getPublic()).hex().substring(0, 12));
        var builder = new JcaX509v3CertificateBuilder(
                name, serial(), Date.from(Instant.EPOCH), Date.from(NEVER), name, pair.getPublic());
        X509Certificate signed = sign(
                builder,
                pair.getPublic(),
                pair.getPrivate(),
                same -> same.addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)));
        return new Issuer(new Identity(pair.getPrivate(), List.of(signed)));
    }

    static X509Certificate sign(
            X509v3CertificateBuilder builder, PublicKey subject, PrivateKey signer, Extensions extensions) {
        try {
            builder.addExtension(
                    Extension.subjectKeyIdentifier,
                    false,
                    new JcaX509ExtensionUtils().createSubjectKeyIdentifier(subject));
            extensions.addTo(builder);
            return new JcaX509CertificateConverter()
                    .getCertificate(builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer)));
        } catch (IOException | GeneralSecurityException | OperatorCreationException missing) {
            throw new IllegalStateException("This JDK cannot sign a certificate with ECDSA.", missing);
        }
    }

    static BigInteger serial() {
        return new BigInteger(126, new SecureRandom()).setBit(126);
    }
}
