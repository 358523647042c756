package dev.muster.rpc.pki;

import dev.muster.model.Confidential;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A new key and its self-signed certificate, as PEM text. Making one blocks. */
public record CertifiedKey(String certificate, Confidential key) {
    /** A peer's clock may be behind ours. */
    private static final Duration BACKDATING = Duration.ofDays(1);

    /** One that may sign other certificates. */
    public static CertifiedKey authority(String name, Duration validity) {
        return selfSigned(name, validity, true);
    }

    /** For a server whose clients trust this very certificate. */
    public static CertifiedKey server(String hostName, Duration validity) {
        return selfSigned(hostName, validity, false);
    }

    private static CertifiedKey selfSigned(String name, Duration validity, boolean authority) {
        KeyPair pair = PemKeys.pair();
        X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, name).build();
        Instant now = Instant.now();
        var builder = new JcaX509v3CertificateBuilder(
                subject,
                new BigInteger(126, new SecureRandom()).setBit(126),
                Date.from(now.minus(BACKDATING)),
                Date.from(now.plus(validity)),
                subject,
                pair.getPublic());
        try {
            builder.addExtension(
                    Extension.subjectKeyIdentifier,
                    false,
                    new JcaX509ExtensionUtils().createSubjectKeyIdentifier(pair.getPublic()));
            if (authority) {
                builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
                builder.addExtension(
                        Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyCertSign));
            } else {
                builder.addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.dNSName, name)));
            }
            byte[] signed = builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()))
                    .getEncoded();
            return new CertifiedKey(
                    Certificates.pem("CERTIFICATE", signed), PemKeys.of(pair).privateKey());
        } catch (IOException | GeneralSecurityException | OperatorCreationException missing) {
            throw new IllegalStateException("This JDK cannot sign a certificate with ECDSA.", missing);
        }
    }
}
