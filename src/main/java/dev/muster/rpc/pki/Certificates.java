package dev.muster.rpc.pki;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Certificates as people handle them: as PEM text, and by their fingerprints. */
public final class Certificates {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----");

    private Certificates() {}

    /** All that the text holds, and at least one. Text between them, and the way the lines are broken, do not matter. */
    public static List<Certificate> read(String pem) throws CertificateException {
        var found = new ArrayList<Certificate>();
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
            try {
                byte[] encoded = Base64.getMimeDecoder().decode(block.group(1));
                found.add(factory.generateCertificate(new ByteArrayInputStream(encoded)));
            } catch (IllegalArgumentException | CertificateException damaged) {
                throw new CertificateException("certificate %d in it is damaged".formatted(found.size() + 1), damaged);
            }
        }
        if (found.isEmpty()) throw new CertificateException("it holds no certificate in PEM");
        return found;
    }

    public static String pem(String label, byte[] encoded) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    /** SHA-256, as {@code openssl x509 -fingerprint -sha256} and keytool write it. */
    public static String fingerprint(Certificate certificate) {
        try {
            return HexFormat.ofDelimiter(":")
                    .withUpperCase()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded()));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
