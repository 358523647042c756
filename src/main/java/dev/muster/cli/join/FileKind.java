package dev.muster.cli.join;

import dev.muster.format.ForeignFile;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The files that a join reads, and what errors about each advise. */
enum FileKind {
    KUBECONFIG(
            "kubeconfig",
            "--kubeconfig",
            "`kubectl config view --raw --minify --flatten` prints a kubeconfig that Muster can read.",
            "Correct the file, or name another context with --context.",
            "A relative path starts at the kubeconfig's folder. `kubectl config view --raw --flatten` embeds the files."),
    CLOUDS(
            "clouds.yaml",
            "--clouds",
            "Correct the file, or download a clouds.yaml from the cloud's dashboard.",
            "Correct the file, or name another cloud with --cloud.",
            "A relative path starts at the folder of clouds.yaml.");

    final String noun;
    final String option;
    final String ifBroken;
    final String ifWrong;
    final String ifPathFails;

    FileKind(String noun, String option, String ifBroken, String ifWrong, String ifPathFails) {
        this.noun = noun;
        this.option = option;
        this.ifBroken = ifBroken;
        this.ifWrong = ifWrong;
        this.ifPathFails = ifPathFails;
    }

    ForeignFile.Layout layout() {
        return new ForeignFile.Layout(
                this == KUBECONFIG ? kubeconfigKeys() : cloudsKeys(),
                Set.of("password", "applicationcredentialsecret"),
                Set.of("extensions"));
    }

    private static Map<String, List<String>> kubeconfigKeys() {
        return Map.of(
                "", words("clusters contexts users current-context"),
                "clusters", words("name cluster"),
                "clusters.cluster",
                        words(
                                "server certificate-authority certificate-authority-data tls-server-name insecure-skip-tls-verify proxy-url"),
                "contexts", words("name context"),
                "contexts.context", words("cluster user"),
                "users", words("name user"),
                "users.user",
                        words(
                                "token tokenFile client-certificate client-certificate-data client-key client-key-data exec"),
                "users.user.exec", words("apiVersion command args interactiveMode"),
                "users.user.exec.env", words("name value"));
    }

    /** The keys of a login may also stand beside {@code auth}. */
    private static Map<String, List<String>> cloudsKeys() {
        String login =
                "auth_url username user_id password project_id project_name tenant_id tenant_name domain_id domain_name"
                        + " user_domain_id user_domain_name project_domain_id project_domain_name"
                        + " application_credential_id application_credential_name application_credential_secret";
        return Map.of(
                "", words("clouds"),
                "clouds", words("*"),
                "clouds.*",
                        words("auth auth_type region_name regions interface endpoint_type cacert verify insecure "
                                + login),
                "clouds.*.auth", words(login),
                "clouds.*.regions", words("name values"));
    }

    private static List<String> words(String spaced) {
        return List.of(spaced.split(" "));
    }
}
