package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** The parts of {@link Credentials} for clouds. A certificate authority is PEM text; without one, the JVM's own are trusted. */
public final class CloudLogins {
    private CloudLogins() {}

    /**
     * Keystone v3, with a password or an application credential.
     *
     * @param region needed where the catalog has several
     * @param endpointInterface which of the catalog's URLs are used
     */
    public record OpenStack(
            String authUrl,
            @Nullable String username,
            @Nullable String userId,
            @Nullable Confidential password,
            @Nullable String userDomainName,
            @Nullable String userDomainId,
            @Nullable String projectId,
            @Nullable String projectName,
            @Nullable String projectDomainName,
            @Nullable String projectDomainId,
            @Nullable String applicationCredentialId,
            @Nullable String applicationCredentialName,
            @Nullable Confidential applicationCredentialSecret,
            @Nullable String region,
            @Default("public") Interface endpointInterface,
            @Nullable String certificateAuthority,
            boolean insecureSkipTlsVerify) {
        public enum Interface {
            PUBLIC,
            INTERNAL,
            ADMIN
        }

        public OpenStack {
            requireUrl("authUrl", authUrl);
            certificateAuthority = authority(certificateAuthority);
            Require.that(
                    applicationCredentialId != null || username != null || userId != null,
                    "username",
                    "is required, unless there is an applicationCredentialId");
            Require.that(
                    password == null || applicationCredentialSecret == null,
                    "password",
                    "cannot be given together with an application credential");
        }

        public boolean isApplication() {
            return applicationCredentialId != null || applicationCredentialName != null;
        }

        OpenStack completedFrom(OpenStack kept) {
            if (password != null || applicationCredentialSecret != null) return this;
            return new OpenStack(
                    authUrl,
                    username,
                    userId,
                    isApplication() ? null : kept.password,
                    userDomainName,
                    userDomainId,
                    projectId,
                    projectName,
                    projectDomainName,
                    projectDomainId,
                    applicationCredentialId,
                    applicationCredentialName,
                    isApplication() ? kept.applicationCredentialSecret : null,
                    region,
                    endpointInterface,
                    certificateAuthority,
                    insecureSkipTlsVerify);
        }
    }

    /**
     * A vCenter, and where in it machines go. A place that is left out is the only one there is.
     *
     * @param host a host, or a cluster of hosts
     * @param pool a resource pool
     */
    public record Vsphere(
            String url,
            String username,
            @Nullable Confidential password,
            @Nullable String datacenter,
            @Nullable String host,
            @Nullable String pool,
            @Nullable String certificateAuthority,
            boolean insecureSkipTlsVerify) {
        public Vsphere {
            requireUrl("url", url);
            Require.notBlank("username", username);
            certificateAuthority = authority(certificateAuthority);
        }

        Vsphere completedFrom(Vsphere kept) {
            return password != null
                    ? this
                    : new Vsphere(
                            url,
                            username,
                            kept.password,
                            datacenter,
                            host,
                            pool,
                            certificateAuthority,
                            insecureSkipTlsVerify);
        }
    }

    /** EC2 in one region. The endpoint is for a private link or an emulator. Nothing is taken from the server's surroundings. */
    public record Aws(
            String region,
            String accessKeyId,
            @Nullable Confidential secretAccessKey,
            @Nullable Confidential sessionToken,
            @Nullable String endpoint,
            @Nullable String certificateAuthority) {
        public Aws {
            Require.that(region.matches("[a-z0-9]+(-[a-z0-9]+){1,4}"), "region", "must be a region, such as eu-west-1");
            Require.that(
                    accessKeyId.matches("[!-~]{1,128}"),
                    "accessKeyId",
                    "must be 1 to 128 ASCII letters, digits or signs");
            if (endpoint != null) requireUrl("endpoint", endpoint);
            certificateAuthority = authority(certificateAuthority);
        }

        /** A session token belongs to the key that it came with. */
        Aws completedFrom(Aws kept) {
            return secretAccessKey != null
                    ? this
                    : new Aws(
                            region,
                            accessKeyId,
                            kept.secretAccessKey,
                            sessionToken == null ? kept.sessionToken : sessionToken,
                            endpoint,
                            certificateAuthority);
        }
    }

    private static void requireUrl(String field, String url) {
        Require.that(
                url.matches(
                        "https?://([A-Za-z0-9][A-Za-z0-9.-]{0,252}|\\[[0-9A-Fa-f:.]{2,45}])(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]{0,500})?"),
                field,
                "must be a URL without a user or a query, such as https://cloud.example.com:5000");
    }

    private static @Nullable String authority(@Nullable String pem) {
        return pem == null ? null : Require.certificates("certificateAuthority", pem);
    }
}
