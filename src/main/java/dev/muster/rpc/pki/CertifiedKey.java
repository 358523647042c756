package dev.muster.rpc.pki;

import dev.muster.model.Confidential;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;

/** A new key and its self-signed certificate, as PEM text. Making one blocks. */
public record CertifiedKey(String certificate, Confidential key) {

    /** One that may sign other certificates. */
    public static CertifiedKey authority(String name, Duration validity) {
        return selfSigned(
                name,
                validity,
                builder -> builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                        .addExtension(
                                Extension.keyUsage,
                                true,
                                new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyCertSign)));
    }

    /** For a server whose clients trust this very certificate. */
    public static CertifiedKey server(String hostName, Duration validity) {
        var names = new GeneralNames(new GeneralName(GeneralName.dNSName, hostName));
        return selfSigned(
                hostName, validity, builder -> builder.addExtension(Extension.subjectAlternativeName, false, names));
    }

    private static CertifiedKey selfSigned(String name, Duration validity, Issuer.Extensions extensions) {
        KeyPair pair = PemKeys.pair();
        X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, name).build();
        Instant now = Instant.now();
        var builder = new JcaX509v3CertificateBuilder(
                subject,
                Issuer.serial(),
                Date.from(now.minus(Issuer.BACKDATING)),
                Date.from(now.plus(validity)),
                subject,
                pair.getPublic());
        X509Certificate signed = Issuer.sign(builder, pair.getPublic(), pair.getPrivate(), extensions);
        return new CertifiedKey(Identity.pem(List.of(signed)), PemKeys.of(pair).privateKey());
    }
}
