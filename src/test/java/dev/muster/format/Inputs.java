package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import java.util.List;

/** Documents for the tests of this package, and short ways to read them. */
final class Inputs {
    static final String CLUSTER = """
            apiVersion: muster/v1
            kind: Cluster
            metadata:
              name: osl-1
              labels: {tier: edge, version: 1.10}
            spec:
              provider: fake
              description: Tromsø 北 🛰
              location: {city: Oslo, country: NO, latitude: 59.91, longitude: 10.75}
              zones: [north-1]
              price: 0.04
              capacity: {cpu: 64, memory: 256Gi, eips: 3, storage: {ssd: 3T}, devices: {gpu: 4}}
              fake: {state: ready, startDelay: 1m30s}
            """;

    static final String WORKLOAD = """
            apiVersion: muster/v1
            kind: Workload
            metadata: {name: web}
            spec:
              replicas: 6
              run:
                process: {command: [./server, --port, $(PORT_HTTP)]}
                env: [{name: MODE, value: live}]
                ports: [{name: http, port: 80}]
                readiness: {http: {port: http}}
              resources: {cpu: 500m, memory: 256Mi}
              placement:
                where: {region: [eu-west, eu-north]}
              failover: {mode: atMostOne, after: 10s}
            """;

    static final String PROFILE = """
            {"clusterprofile": {
              "clusternamespace": "north", "clustername": "trd-1", "clusterstatus": "ready",
              "clusterspec": {
                "ipaddress": "192.0.2.7",
                "geolocation": {"city": "Trondheim", "country": "NO"},
                "region": {"region": "nordic", "availabilityzone": "nordic-2"},
                "operator": {"operator": "fjord"},
                "flavors": [{"flavorid": 7, "TotalCapacity": 12}],
                "storage": [{"typeid": "nvme", "StorageCapacity": 900}],
                "eipcapacity": 2, "cpucapacity": 24, "memcapacity": 96, "serverprice": 4,
                "homescheduler": "s-north", "homedispatcher": ""}}}
            """;

    static final String ALLOCATION = """
            apiVersion: globalscheduler.com/v1
            kind: Allocation
            metadata: {name: shop, namespace: north, labels: {team: retail}}
            spec:
              replicas: 3
              resource_group:
                name: tills
                resources:
                  - name: front
                    resource_type: vm
                    flavors: [{flavor_id: "7"}, {flavor_id: large}]
                    need_eip: false
                    virtual_machine: {image: debian-12}
                  - name: 2
                    flavors: [{flavor_id: 7, spot: {max_price: "0.2"}}]
                    storage: {nvme: 40}
                    need_eip: "true"
                    virtual_machine: {image: ledger, security_group_id: closed, nic_name: inner}
              selector:
                geo_location: {city: Trondheim, province: "", country: NO}
                regions: [{region: nordic, availability_zone: [nordic-2]}]
                operator: fjord
                strategy: {location_strategy: discrete}
            """;

    static final String SCHEDULER = """
            apiVersion: globalscheduler.com/v1
            kind: Scheduler
            metadata: {name: s-north}
            spec: {tag: north, ipaddress: 192.0.2.9, portnumber: 7000}
            """;

    static final String ORKA = """
            version: 1
            workload:
              kind: container
              name: cache
              image: acme/cache:7
              registry: ghcr
              port: 6379
              environment: [MODE=fast, FLAGS=a=b]
            """;

    private Inputs() {}

    static Source source(String text) {
        return new Source("in.yaml", text.getBytes(UTF_8));
    }

    static Outcome<Documents> read(String text) {
        return Documents.read(List.of(source(text)));
    }

    static List<Resource> resources(String text) {
        return taken(read(text)).manifests().stream().map(Manifest::resource).toList();
    }

    static Resource resource(String text) {
        List<Resource> all = resources(text);
        assertThat(all).hasSize(1);
        return all.get(0);
    }

    /** Those of the first resource. */
    static List<String> warnings(String text) {
        return taken(read(text)).manifests().get(0).warnings();
    }

    static <T> T taken(Outcome<T> outcome) {
        return outcome.fold(value -> value, problem -> {
            throw new AssertionError("Refused: " + problem);
        });
    }

    static Problem refusal(Outcome<?> outcome) {
        return outcome.fold(
                value -> {
                    throw new AssertionError("Taken: " + value);
                },
                problem -> problem);
    }

    /** Each error as {@code LINE:COLUMN PATH MESSAGE}. */
    static List<String> errors(Outcome<?> outcome) {
        return refusal(outcome).errors().stream()
                .map(error -> "%s:%s %s %s".formatted(error.line(), error.column(), error.path(), error.message()))
                .toList();
    }

    static String error(Outcome<?> outcome) {
        assertThat(errors(outcome)).hasSize(1);
        return errors(outcome).get(0);
    }
}
