package dev.muster.model;

/** The certificate, in PEM, is the one that the site must show. */
public record ProxySpec(String certificate) {
    public ProxySpec {
        certificate = Require.certificates("certificate", certificate);
    }
}
