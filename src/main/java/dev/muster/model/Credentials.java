package dev.muster.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How to sign in to clusters, for one kind of provider. */
public record Credentials(
        @Nullable String description,
        @Nullable Kubernetes kubernetes,
        @Nullable Proxy proxy,
        @Nullable Custom custom,
        CloudLogins.@Nullable OpenStack openstack,
        CloudLogins.@Nullable Vsphere vsphere,
        CloudLogins.@Nullable Aws aws,
        @Nullable Kubeadm kubeadm) {

    /** For a cluster that is no cloud. */
    public Credentials(
            @Nullable String description,
            @Nullable Kubernetes kubernetes,
            @Nullable Proxy proxy,
            @Nullable Custom custom) {
        this(description, kubernetes, proxy, custom, null, null, null, null);
    }

    /**
     * What Muster generated for a cluster that it builds, beside the administrator's token.
     *
     * @param files PEM texts, by their paths under {@code /etc/kubernetes/pki}
     */
    public record Kubeadm(
            @Nullable Confidential joinToken, @Nullable Map<String, Confidential> files) {
        public Kubeadm {
            if (files != null) files = Map.copyOf(files);
        }
    }

    /**
     * Certificates and keys are PEM text, never paths.
     *
     * @param certificateAuthority without it, the JVM's own authorities are trusted
     * @param tlsServerName the name that the server's certificate has, where that is not the host of its address
     */
    public record Kubernetes(
            @Nullable String certificateAuthority,
            @Nullable String tlsServerName,
            boolean insecureSkipTlsVerify,
            @Nullable Confidential token,
            @Nullable String clientCertificate,
            @Nullable Confidential clientKey,
            @Nullable Exec exec) {
        public Kubernetes {
            if (certificateAuthority != null)
                certificateAuthority = Require.certificates("certificateAuthority", certificateAuthority);
            if (clientCertificate != null)
                clientCertificate = Require.certificates("clientCertificate", clientCertificate);
            if (clientKey != null) Require.pem("clientKey", clientKey.text(), "PRIVATE KEY");
            Require.that(clientKey == null || clientCertificate != null, "clientKey", "needs a clientCertificate");
            token = bearer(token);
        }

        /** A token is kept only while no other way to sign in is named, and a key only with a certificate. */
        Kubernetes completedFrom(Kubernetes kept) {
            boolean keepsToken =
                    token == null && exec == null && (clientCertificate == null || kept.clientCertificate != null);
            return new Kubernetes(
                    certificateAuthority,
                    tlsServerName,
                    insecureSkipTlsVerify,
                    keepsToken ? kept.token : token,
                    clientCertificate,
                    clientKey == null && clientCertificate != null ? kept.clientKey : clientKey,
                    exec == null || kept.exec == null ? exec : exec.completedFrom(kept.exec));
        }
    }

    /** A program on the server's machine that prints an {@code ExecCredential}, as in a kubeconfig. */
    public record Exec(
            String command,
            List<String> args,
            @Nullable Map<String, Confidential> env,
            @Default("client.authentication.k8s.io/v1") String apiVersion) {
        /** A variable whose name begins so is not passed on. It is the end of the argument that names it as {@code $(NAME)}. */
        public static final String SECRET_ARGUMENT = "SECRET_ARGUMENT_";

        public Exec {
            Require.notBlank("command", command);
            args = List.copyOf(args);
            if (env != null) env = Map.copyOf(env);
        }

        Exec completedFrom(Exec kept) {
            return env == null ? new Exec(command, args, kept.env, apiVersion) : this;
        }
    }

    /** The bearer token that a site wants. */
    public record Proxy(@Nullable Confidential token) {
        public Proxy {
            token = bearer(token);
        }
    }

    /** For a provider from another jar, which gives the keys their meaning. */
    public record Custom(
            Map<String, String> settings, @Nullable Map<String, Confidential> secrets) {
        public Custom {
            settings = Map.copyOf(settings);
            if (secrets != null) secrets = Map.copyOf(secrets);
        }
    }

    public Credentials {
        Require.exactlyOne(
                "kubernetes, proxy, openstack, vsphere, aws and custom",
                kubernetes,
                proxy,
                openstack,
                vsphere,
                aws,
                custom);
    }

    public static Credentials of(CloudLogins.OpenStack login) {
        return new Credentials(null, null, null, null, login, null, null, null);
    }

    public static Credentials of(CloudLogins.Vsphere login) {
        return new Credentials(null, null, null, null, null, login, null, null);
    }

    /** The provider that these are for, if they are a cloud's. */
    public @Nullable String cloud() {
        if (openstack != null) return CloudAccount.OPENSTACK;
        if (vsphere != null) return CloudAccount.VSPHERE;
        return aws != null ? CloudAccount.AWS : null;
    }

    /** The path of a secret that they are of no use without. */
    public Optional<String> missingSecret() {
        String needed = null;
        if (kubernetes != null && kubernetes.clientCertificate != null) needed = "kubernetes.clientKey";
        if (openstack != null)
            needed = openstack.isApplication() ? "openstack.applicationCredentialSecret" : "openstack.password";
        if (vsphere != null) needed = "vsphere.password";
        if (aws != null) needed = "aws.secretAccessKey";
        return Optional.ofNullable(needed).filter(path -> !secrets().contains(path));
    }

    /** The paths of the write-only fields that are set, in order. */
    public List<String> secrets() {
        var paths = new TreeSet<String>();
        if (kubernetes != null) {
            if (kubernetes.token != null) paths.add("kubernetes.token");
            if (kubernetes.clientKey != null) paths.add("kubernetes.clientKey");
            if (kubernetes.exec != null && kubernetes.exec.env != null)
                kubernetes.exec.env.keySet().forEach(name -> paths.add("kubernetes.exec.env." + name));
        }
        if (proxy != null && proxy.token != null) paths.add("proxy.token");
        if (openstack != null && openstack.password() != null) paths.add("openstack.password");
        if (openstack != null && openstack.applicationCredentialSecret() != null)
            paths.add("openstack.applicationCredentialSecret");
        if (vsphere != null && vsphere.password() != null) paths.add("vsphere.password");
        if (aws != null && aws.secretAccessKey() != null) paths.add("aws.secretAccessKey");
        if (aws != null && aws.sessionToken() != null) paths.add("aws.sessionToken");
        if (kubeadm != null && kubeadm.joinToken != null) paths.add("kubeadm.joinToken");
        if (kubeadm != null && kubeadm.files != null) paths.add("kubeadm.files");
        if (custom != null && custom.secrets != null)
            custom.secrets.keySet().forEach(name -> paths.add("custom.secrets." + name));
        return List.copyOf(paths);
    }

    /** With the secrets that were left out, since a reply never has them. */
    public Credentials completedFrom(Credentials kept) {
        return new Credentials(
                description,
                kubernetes == null || kept.kubernetes == null ? kubernetes : kubernetes.completedFrom(kept.kubernetes),
                proxy != null && proxy.token == null && kept.proxy != null ? kept.proxy : proxy,
                custom != null && custom.secrets == null && kept.custom != null
                        ? new Custom(custom.settings, kept.custom.secrets)
                        : custom,
                openstack == null || kept.openstack == null ? openstack : openstack.completedFrom(kept.openstack),
                vsphere == null || kept.vsphere == null ? vsphere : vsphere.completedFrom(kept.vsphere),
                aws == null || kept.aws == null ? aws : aws.completedFrom(kept.aws),
                kubeadm == null || kept.kubeadm == null ? kubeadm : kept.kubeadm);
    }

    /** A token is often pasted with its line break. */
    private static @Nullable Confidential bearer(@Nullable Confidential token) {
        if (token == null) return null;
        String text = token.text().strip();
        Require.that(
                text.matches("[!-~]{1,16384}"),
                "token",
                "must be 1 to 16384 ASCII letters, digits or signs, without spaces");
        return new Confidential(text);
    }
}
