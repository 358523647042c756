package dev.muster.rpc.pki;

import dev.muster.agent.disk.DurableFiles;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** An operator's authority, which is not Muster's. */
public final class Outsider {
    private final CertifiedKey authority = CertifiedKey.authority("Acme", Duration.ofDays(2));
    private long serial;

    public Path writeAuthority(Path folder) throws Exception {
        DurableFiles.store(folder.resolve("acme.crt"), authority.certificate());
        return folder.resolve("acme.crt");
    }

    /** For one host name. The algorithm is EC or RSA. */
    public Identity server(String name, String algorithm) throws Exception {
        Identity signer = Identity.read(authority.certificate(), authority.key().text());
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(algorithm.equals("EC") ? 256 : 2048);
        KeyPair pair = generator.generateKeyPair();
        var builder = new JcaX509v3CertificateBuilder(
                        signer.certificate(),
                        BigInteger.valueOf(++serial),
                        Date.from(Instant.now().minusSeconds(60)),
                        Date.from(Instant.now().plus(Duration.ofDays(1))),
                        new X500Principal("CN=" + name),
                        pair.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.dNSName, name)));
        return new Identity(
                pair.getPrivate(),
                List.of(new JcaX509CertificateConverter()
                        .getCertificate(
                                builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer.key())))));
    }

    public static void writeCertificate(Identity identity, Path folder) throws Exception {
        DurableFiles.store(folder.resolve("tls.crt"), Identity.pem(identity.chain()));
    }

    public static void writeKey(Identity identity, Path folder) throws Exception {
        DurableFiles.store(
                folder.resolve("tls.key"),
                Certificates.pem("PRIVATE KEY", identity.key().getEncoded()));
    }
}
