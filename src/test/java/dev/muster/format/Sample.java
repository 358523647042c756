package dev.muster.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Failure;
import dev.muster.cli.join.CloudsFile;
import dev.muster.cli.join.Joinable;
import dev.muster.cli.join.Kubeconfig;
import dev.muster.model.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A file of one format.
 *
 * @param reader gives what was read as JSON, or the errors as lines of {@code FILE:LINE:COLUMN: PATH MESSAGE}
 * @param keys three with a single value, none of which starts a list's item; the last is indented
 * @param choices the values of its enums
 * @param shows pieces of the right result
 */
record Sample(
        String name,
        String text,
        Function<byte[], String> reader,
        List<String> keys,
        List<String> choices,
        List<String> shows) {
    /** The name that a join gives the file, so every reader uses it. */
    static final String FILE = "standard input";

    static final List<Sample> ALL = List.of(
            of(
                    "cluster",
                    Inputs.CLUSTER,
                    Sample::documents,
                    "provider latitude memory",
                    "Cluster ready",
                    "\"country\":\"NO\"",
                    "\"version\":\"1.10\"",
                    "Tromsø 北 ",
                    "\"memory\":\"256Gi\"",
                    "\"ssd\":\"3T\""),
            of(
                    "workload",
                    Inputs.WORKLOAD,
                    Sample::documents,
                    "replicas memory after",
                    "Workload atMostOne",
                    "\"cpu\":\"500m\"",
                    "\"replicas\":6",
                    "\"mode\":\"atMostOne\""),
            of(
                    "Centaurus profile",
                    Inputs.PROFILE,
                    Sample::documents,
                    "clustername cpucapacity memcapacity",
                    "ready",
                    "\"country\":\"NO\"",
                    "\"memory\":\"96Gi\"",
                    "\"7\":12"),
            of(
                    "Centaurus cluster",
                    """
                    apiVersion: globalscheduler.com/v1
                    kind: Cluster
                    metadata: {name: cai-1, labels: {version: 1.10}}
                    spec: {geolocation: {city: القاهرة, country: NO}, cpucapacity: 0.5, memcapacity: 1}
                    """,
                    Sample::documents,
                    "name cpucapacity memcapacity",
                    "Cluster",
                    "\"country\":\"NO\"",
                    "\"version\":\"1.10\"",
                    "القاهرة",
                    "\"cpu\":\"500m\"",
                    "\"memory\":\"1Gi\""),
            of(
                    "Centaurus allocation",
                    Inputs.ALLOCATION,
                    Sample::documents,
                    "image replicas operator",
                    "Allocation vm discrete",
                    "shop-front",
                    "\"NO\"",
                    "\"replicas\":3"),
            of(
                    "Centaurus scheduler",
                    Inputs.SCHEDULER,
                    Sample::documents,
                    "name tag portnumber",
                    "Scheduler",
                    "\"name\":\"s-north\""),
            of(
                    "Orka",
                    Inputs.ORKA,
                    Sample::documents,
                    "image registry port",
                    "",
                    "ghcr.io/acme/cache:7",
                    "\"port\":6379"),
            of(
                    "creation request",
                    """
                    {name: lab, description: Лаборатория, provider_client_config_uuid: c-1, num_hosts: 4, num_masters: 3, type: 2,
                     infra: {master_flavor: xl, worker_flavor: s, spec: {template: 1.10, ssh_user: admin, labels: {land: NO}}}}
                    """,
                    Sample::documents,
                    "master_flavor num_hosts ssh_user",
                    "",
                    "Лаборатория",
                    "\"workers\":4",
                    "\"template\":\"1.10\"",
                    "\"land\":\"NO\""),
            of(
                    "provider config",
                    "{uuid: c-1, type: 1, config: {ip: 127.0.0.1, port: 8443, username: NO, password: \"007\", pool: 1.10}}",
                    Sample::documents,
                    "username port pool",
                    "",
                    "127.0.0.1:8443",
                    "\"NO\"",
                    "\"007\"",
                    "\"1.10\""),
            of(
                    "Stratos",
                    stratos(),
                    Sample::documents,
                    "port cartridgeMax partitionMax",
                    "terminate-all terminate-dependents one-after-another round-robin kubernetes",
                    "library/counter:3",
                    "\"cpu\":\"100m\"",
                    "\"OPENS\":\"09:00\"",
                    "\"max\":8"),
            of(
                    "kubeconfig",
                    """
                    current-context: NO
                    clusters: [{name: 1.10, cluster: {server: "https://127.0.0.1:6443", insecure-skip-tls-verify: true}}]
                    contexts: [{name: NO, context: {cluster: 1.10, user: 北}}]
                    users: [{name: 北, user: {token: 1e3}}]
                    """,
                    bytes -> joined(bytes, in -> Kubeconfig.read(Path.of("-"), in, null)),
                    "server insecure-skip-tls-verify token",
                    "true",
                    "NO at https://127.0.0.1:6443",
                    "\"token\":\"1e3\""),
            of(
                    "clouds",
                    """
                    clouds:
                      lab:
                        auth: {auth_url: "https://127.0.0.1/v3", username: NO, password: "007", project_name: 1.10}
                        auth_type: v3password
                        region_name: Tromsø
                        interface: internal
                    """,
                    bytes -> joined(bytes, in -> CloudsFile.read(Path.of("-"), in, null, null)),
                    "username project_name region_name",
                    "v3password internal",
                    "\"NO\"",
                    "\"007\"",
                    "\"1.10\"",
                    "Tromsø",
                    "\"internal\""),
            of(
                    "settings",
                    """
                    collector: {interval: 1.5s, misses: 4}
                    failover: {holdAbove: 0.5}
                    providers: {fake: {enabled: true}}
                    site: {name: NO, fakeNodes: 2}
                    """,
                    bytes -> shown(SettingsReader.read(new Source(FILE, bytes), Map.of(), List.of()), Json::show),
                    "interval misses fakeNodes",
                    "true",
                    "\"misses\":4",
                    "\"holdAbove\":0.5",
                    "\"name\":\"NO\"",
                    "\"enabled\":true"));

    private static Sample of(
            String name, String text, Function<byte[], String> reader, String keys, String choices, String... shows) {
        return new Sample(
                name,
                text,
                reader,
                List.of(keys.split(" ")),
                choices.isEmpty() ? List.of() : List.of(choices.split(" ")),
                List.of(shows));
    }

    String read(String variant) {
        return reader.apply(variant.getBytes(StandardCharsets.UTF_8));
    }

    /** The result for the clean file, which is checked for the right values. */
    String clean() {
        String result = read(text);
        assertThat(result).contains(shows);
        return result;
    }

    @Override
    public String toString() {
        return name;
    }

    private static String documents(byte[] bytes) {
        return shown(
                Documents.read(List.of(new Source(FILE, bytes))),
                read -> read.manifests().stream()
                        .map(each -> new String(Json.reveal(each.resource()), StandardCharsets.UTF_8))
                        .collect(Collectors.joining("\n")));
    }

    private static <T> String shown(Outcome<T> outcome, Function<T, String> json) {
        return outcome.fold(
                json,
                problem -> problem.errors().stream()
                        .map(error -> "%s:%d:%d: %s %s"
                                .formatted(error.file(), error.line(), error.column(), error.path(), error.message()))
                        .collect(Collectors.joining("\n")));
    }

    private static String joined(byte[] bytes, Function<InputStream, Joinable> reader) {
        try {
            Joinable read = reader.apply(new ByteArrayInputStream(bytes));
            return read + " " + read.credentials().json();
        } catch (Failure failure) {
            return failure.lines("").stream()
                    .map(String::strip)
                    .filter(line -> line.startsWith(FILE))
                    .collect(Collectors.joining("\n"));
        }
    }

    /** The files of one application, as one list. */
    private static String stratos() {
        return List.of("cartridges", "group", "policies", "application").stream()
                .map(name -> {
                    try (InputStream in = Sample.class.getResourceAsStream("/stratos/library/" + name + ".json")) {
                        return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                                .strip()
                                .replaceAll("^\\[|]$", "");
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                })
                .collect(Collectors.joining(",", "[", "]"));
    }
}
