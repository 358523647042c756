package dev.muster.rpc.pki;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.Base64;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequest;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** A new key, and the PKCS #10 request that asks for its certificate. Its methods block. */
public record SigningRequest(PrivateKey key, String pem) {
    private static final int LONGEST = 4096;

    public static SigningRequest create() {
        KeyPair pair = PemKeys.pair();
        try {
            byte[] request = new JcaPKCS10CertificationRequestBuilder(new X500Principal("CN=agent"), pair.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()))
                    .getEncoded();
            return new SigningRequest(pair.getPrivate(), Certificates.pem("CERTIFICATE REQUEST", request));
        } catch (IOException | OperatorCreationException missing) {
            throw new IllegalStateException("This JDK cannot sign with ECDSA.", missing);
        }
    }

    /** The key whose holder signed the request. All else that it asks for is ignored. */
    public static PublicKey keyIn(String pem) throws GeneralSecurityException {
        if (pem.length() > LONGEST) throw new SignatureException("it is longer than " + LONGEST + " characters");
        try {
            var request = new JcaPKCS10CertificationRequest(
                    Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", "")));
            PublicKey key = request.getPublicKey();
            if (!(key instanceof ECPublicKey)
                    && !(key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() >= 2048))
                throw new SignatureException("its key is neither EC nor RSA of 2048 bits or more");
            if (!request.isSignatureValid(new JcaContentVerifierProviderBuilder().build(key)))
                throw new SignatureException("it is not signed with its own key");
            return key;
        } catch (IOException | OperatorCreationException | PKCSException | RuntimeException damaged) {
            throw new SignatureException("it is not PKCS #10 in PEM", damaged);
        }
    }

    @Override
    public String toString() {
        return pem;
    }
}
