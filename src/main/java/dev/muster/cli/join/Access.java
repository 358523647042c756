package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a kubeconfig's user signs in to its cluster. What Muster cannot do is refused, never dropped. */
record Access(Section cluster, Section user) {
    private static final List<String> EXEC_VERSIONS =
            List.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");

    Document credentials() {
        refuseWhatIsNotSupported();
        var fields = new LinkedHashMap<String, Document>();
        cluster.pem("certificate-authority", "CERTIFICATE")
                .ifPresent(pem -> fields.put("certificateAuthority", Document.of(withoutKeys(pem))));
        if (cluster.has("tls-server-name")) fields.put("tlsServerName", Document.of(cluster.text("tls-server-name")));
        if (cluster.flag("insecure-skip-tls-verify")) {
            if (fields.containsKey("certificateAuthority"))
                throw cluster.wrong("has both a certificate-authority and insecure-skip-tls-verify. Keep one");
            fields.put("insecureSkipTlsVerify", Document.of(true));
        }
        Map<String, Document> proof = proof();
        if (proof.isEmpty() && !cluster.text("server").startsWith("http://"))
            throw user.wrong("has no token, tokenFile, client certificate or exec");
        fields.putAll(proof);
        return Document.of(fields);
    }

    List<String> warnings() {
        var warnings = new ArrayList<String>();
        if (user.has("tokenFile"))
            warnings.add("The token was copied from " + user.path("tokenFile")
                    + ". When that changes, run `muster join` again.");
        if (cluster.flag("insecure-skip-tls-verify"))
            warnings.add(
                    "The API server's certificate will not be checked, as the kubeconfig has insecure-skip-tls-verify.");
        return warnings;
    }

    private Map<String, Document> proof() {
        var proof = new LinkedHashMap<String, Document>();
        String token = user.has("tokenFile") ? user.file("tokenFile").strip() : user.secret("token");
        if (user.has("tokenFile") && token.isEmpty()) throw user.wrong("has a tokenFile that is empty");
        if (!token.matches("[!-~]*")) throw user.wrong("has a token with spaces or other characters that no token has");
        if (!token.isEmpty()) proof.put("token", Document.of(token));
        Optional<String> certificate = user.pem("client-certificate", "CERTIFICATE");
        Optional<String> key = user.pem("client-key", "PRIVATE KEY");
        if (certificate.isPresent() != key.isPresent())
            throw user.wrong("has only one of client-certificate and client-key, and needs both");
        // Some tools keep both in one file. The certificate is shown in replies, so the key must not go with it.
        certificate.ifPresent(pem -> proof.put("clientCertificate", Document.of(withoutKeys(pem))));
        key.ifPresent(pem -> proof.put("clientKey", Document.of(pem)));
        // As in kubectl, the program is run only by a user who has nothing else.
        if (proof.isEmpty() && user.has("exec")) proof.put("exec", exec(user.part(user.get("exec"))));
        return proof;
    }

    static String withoutKeys(String pem) {
        return pem.replaceAll("(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?-----END [A-Z ]*PRIVATE KEY-----\\s*", "");
    }

    private static Document exec(Section exec) {
        String command = exec.text("command");
        if (command.isEmpty()) throw exec.wrong("has an exec without a command");
        if (!EXEC_VERSIONS.contains(exec.text("apiVersion")))
            throw exec.wrong("has an exec whose apiVersion is not " + String.join(" or ", EXEC_VERSIONS));
        if (exec.text("interactiveMode").equalsIgnoreCase("Always"))
            throw exec.wrong("has an exec that needs a terminal, which Muster's server does not have");
        var variables = new LinkedHashMap<String, Document>();
        for (Document variable : exec.items("env")) {
            if (variable.text("name").isBlank()) throw exec.wrong("has an exec with a variable that has no name");
            variables.put(variable.text("name").strip(), Document.of(variable.text("value")));
        }
        List<String> arguments = SecretArguments.moveTo(
                variables, exec.items("args").stream().map(word -> word.text()).toList());
        return Document.EMPTY
                .with(
                        "command",
                        Document.of(command.contains("/") ? exec.path("command").toString() : command))
                .with("args", Document.of(arguments.stream().map(Document::of).toList()))
                .with("env", Document.of(variables))
                .with("apiVersion", Document.of(exec.text("apiVersion")));
    }

    private void refuseWhatIsNotSupported() {
        if (cluster.has("proxy-url"))
            throw cluster.unsupported("proxy-url", "Name an address that Muster's server reaches by itself.");
        String instead =
                "Use a service account's token, a client certificate or an exec plugin; see docs/kubernetes.md.";
        for (String key : List.of("auth-provider", "username", "password", "as", "as-uid", "as-groups")) {
            if (user.has(key) && !user.get(key).text().equals("[]")) throw user.unsupported(key, instead);
        }
    }
}
