package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one cloud of a {@code clouds.yaml} signs in, in one region. What Muster cannot do is refused, never dropped. */
record CloudAccess(Section cloud, @Nullable String region) {
    private static final String INSTEAD =
            "Use a password, or run `openstack application credential create` and use that.";

    /** A region that is wanted need not be in the file. One that is there may have values of its own. */
    static CloudAccess in(Section cloud, @Nullable String wanted) {
        var regions = new LinkedHashMap<String, Document>();
        for (Document region : cloud.items("regions"))
            regions.put(region.isObject() ? region.text("name") : region.text(), region.get("values"));
        String region = wanted;
        if (region == null && cloud.has("region_name")) region = cloud.text("region_name");
        if (region == null && regions.size() > 1) {
            throw new Failure(
                    "%s has several regions: %s.".formatted(cloud.title(), String.join(", ", regions.keySet())),
                    "Name one with --cloud-region. Each region is a cluster of its own.");
        }
        if (region == null && regions.size() == 1)
            region = regions.keySet().iterator().next();
        return new CloudAccess(
                cloud.part(CloudsFile.merged(cloud.fields(), regions.getOrDefault(region, Document.NULL))), region);
    }

    /** Throws {@link Failure}. */
    Document credentials() {
        refuseWhatIsNotSupported();
        var fields = new LinkedHashMap<String, String>();
        fields.put("authUrl", authUrl());
        fields.put("username", auth("username", "user_name"));
        fields.put("userId", auth("user_id"));
        fields.put("userDomainName", auth("user_domain_name", "domain_name"));
        fields.put("userDomainId", auth("user_domain_id", "domain_id"));
        if (auth("user_domain_name", "domain_name", "user_domain_id", "domain_id")
                .isEmpty()) {
            fields.put("userDomainName", auth("default_domain_name"));
            fields.put("userDomainId", auth("default_domain_id", "default_domain"));
        }
        fields.putAll(isApplication() ? application() : password());
        if (auth("application_credential_id", "username", "user_name", "user_id")
                .isEmpty()) throw cloud.wrong("has no username");
        fields.put("region", Objects.requireNonNullElse(region, ""));
        fields.put("endpointInterface", endpointInterface());
        if (cloud.has("cacert") && !isInsecure())
            fields.put(
                    "certificateAuthority",
                    Access.withoutKeys(cloud.pem("cacert", "CERTIFICATE").orElseThrow()));
        Document result =
                isInsecure() ? Document.EMPTY.with("insecureSkipTlsVerify", Document.of(true)) : Document.EMPTY;
        for (Map.Entry<String, String> field : fields.entrySet()) {
            if (!field.getValue().isEmpty()) result = result.with(field.getKey(), Document.of(field.getValue()));
        }
        return result;
    }

    List<String> warnings() {
        return isInsecure()
                ? List.of("The cloud's certificates will not be checked, as clouds.yaml turns that off.")
                : List.of();
    }

    private Map<String, String> password() {
        return Map.of(
                "password", secret("password"),
                "projectId", auth("project_id", "tenant_id"),
                "projectName", auth("project_name", "tenant_name"),
                "projectDomainName", auth("project_domain_name", "domain_name"),
                "projectDomainId", auth("project_domain_id", "domain_id"));
    }

    private Map<String, String> application() {
        if (auth("application_credential_id", "application_credential_name").isEmpty())
            throw cloud.wrong("has no application_credential_id");
        return Map.of(
                "applicationCredentialId", auth("application_credential_id"),
                "applicationCredentialName", auth("application_credential_name"),
                "applicationCredentialSecret", secret("application_credential_secret"));
    }

    private boolean isApplication() {
        String type = cloud.text("auth_type").toLowerCase(Locale.ROOT);
        return switch (type) {
            case "" ->
                !auth("application_credential_id", "application_credential_name")
                        .isEmpty();
            case "password", "v3password" -> false;
            case "v3applicationcredential", "applicationcredential" -> true;
            default -> throw cloud.unsupported("the auth_type " + type, INSTEAD);
        };
    }

    private String authUrl() {
        String url = auth("auth_url");
        if (url.isEmpty() && (cloud.has("profile") || cloud.has("cloud")))
            throw cloud.unsupported(
                    "a vendor's profile in place of an auth_url", "Add the vendor's auth_url under auth.");
        if (url.isEmpty()) throw cloud.wrong("has no auth_url");
        if (url.matches(".*/v2\\.0/*") || cloud.text("identity_api_version").startsWith("2"))
            throw cloud.unsupported("version 2 of Keystone", "Give the auth_url of version 3.");
        return url.replace("{region_name}", Objects.requireNonNullElse(region, "{region_name}"));
    }

    private String endpointInterface() {
        String key = cloud.has("interface") ? "interface" : "endpoint_type";
        String face = cloud.text(key).toLowerCase(Locale.ROOT).replaceFirst("url$", "");
        if (!face.matches("|public|internal|admin"))
            throw cloud.wrong(key, "has an interface that is not public, internal or admin");
        return face;
    }

    private boolean isInsecure() {
        return (cloud.has("verify") && !cloud.flag("verify")) || cloud.flag("insecure");
    }

    private void refuseWhatIsNotSupported() {
        for (String key : List.of("cert", "key")) {
            if (cloud.has(key)) throw cloud.unsupported("a client certificate", "Name endpoints that need none.");
        }
        for (String key : List.of("token", "trust_id", "system_scope", "passcode")) {
            if (!auth(key).isEmpty()) throw cloud.unsupported("a " + key, INSTEAD);
        }
        for (String service : List.of("compute", "network", "image", "block_storage", "volume")) {
            for (String key : List.of(service + "_endpoint_override", service + "_endpoint")) {
                if (cloud.has(key))
                    throw cloud.unsupported(
                            key, "Muster takes endpoints from the catalog. Remove it, and choose them with interface.");
            }
        }
    }

    /** As it is written, since spaces at its ends count. */
    private String secret(String key) {
        if (auth(key).isEmpty())
            throw new Failure(
                    cloud.title() + " has no " + key + ".",
                    "Add it under auth, there or in a secure.yaml in the same folder.");
        return holder(key).get(key).text();
    }

    /** The first of these that is given, or empty text. */
    private String auth(String... keys) {
        return Stream.of(keys)
                .map(key -> holder(key).text(key))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** OpenStack's own tools also take these keys beside {@code auth}. */
    private Section holder(String key) {
        Section auth = cloud.part(cloud.get("auth"));
        return auth.has(key) ? auth : cloud;
    }
}
