package dev.muster.model;

/** @param certificate in PEM: the one that the site must show */
public record ProxySpec(String certificate) {
    public ProxySpec {
        Require.pem("certificate", certificate, "CERTIFICATE");
    }
}
