package dev.muster.provider.aws;

import dev.muster.model.CloudSpec;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what a {@link CloudSpec} names. */
final class Networks {
    private final Ec2 ec2;
    private final CloudSpec spec;

    /** Without a subnet, EC2 picks one of the default VPC. */
    record Network(
            String vpc, @Nullable String subnet, @Nullable String zone) {}

    Networks(Ec2 ec2, CloudSpec spec) {
        this.ec2 = ec2;
        this.spec = spec;
    }

    Future<Network> find() {
        String named = spec.internalNetwork();
        if (named == null) return requireZone().compose(known -> defaultVpc());
        Query query = new Query("DescribeSubnets")
                .where(named.matches("subnet-[0-9a-f]{8,17}") ? "subnet-id" : "tag:Name", named);
        return ec2.list(query, "subnetSet").map(found -> pick(named, found));
    }

    /** The ids of the security groups. */
    Future<List<String>> groups(Network network) {
        if (spec.securityGroups().isEmpty()) return Future.succeededFuture(List.of());
        return ec2.list(
                        new Query("DescribeSecurityGroups")
                                .where("vpc-id", network.vpc())
                                .with("MaxResults", 1000),
                        "securityGroupInfo")
                .map(all -> spec.securityGroups().stream()
                        .map(named -> all.stream()
                                .filter(group -> Ec2.has(group, named, "groupId") || Ec2.has(group, named, "groupName"))
                                .findFirst()
                                .orElseThrow(
                                        () -> CloudFault.invalid("%s has no security group %s. Correct securityGroups."
                                                .formatted(network.vpc(), named))))
                        .map(group -> Ec2.required(group, "groupId"))
                        .distinct()
                        .toList());
    }

    Future<Void> requireKeyPair() {
        return spec.sshKeyName() == null
                ? Future.succeededFuture()
                : ec2.call(new Query("DescribeKeyPairs").with("KeyName.1", spec.sshKeyName()))
                        .mapEmpty();
    }

    Future<Void> requireGateway(Network network) {
        return requireAny(
                        new Query("DescribeInternetGateways").where("attachment.vpc-id", network.vpc()),
                        "internetGatewaySet",
                        network.vpc() + " has no internet gateway, so no elastic IP can lead into it. Attach one.")
                .mapEmpty();
    }

    private Future<?> requireZone() {
        String zone = spec.zone();
        return zone == null
                ? Future.succeededFuture()
                : requireAny(
                        new Query("DescribeAvailabilityZones").where("zone-name", zone),
                        "availabilityZoneInfo",
                        "The region has no availability zone %s. Correct zone.".formatted(zone));
    }

    private Future<Network> defaultVpc() {
        return requireAny(
                        new Query("DescribeVpcs").where("is-default", "true"),
                        "vpcSet",
                        "The region has no default VPC. Name a subnet as internalNetwork.")
                .map(vpc -> new Network(Ec2.required(vpc, "vpcId"), null, spec.zone()));
    }

    private Network pick(String named, List<Xml> found) {
        String zone = spec.zone();
        List<Xml> subnets = found.stream()
                .filter(subnet -> zone == null || Ec2.has(subnet, zone, "availabilityZone"))
                .toList();
        if (found.isEmpty())
            throw CloudFault.invalid(
                    "The region has no subnet %s. Give its id or Name tag as internalNetwork.".formatted(named));
        if (subnets.isEmpty())
            throw CloudFault.invalid("Subnet %s is not in zone %s. Leave the zone out.".formatted(named, zone));
        if (subnets.size() > 1)
            throw CloudFault.invalid(
                    "%d subnets are named %s. Give an id as internalNetwork.".formatted(subnets.size(), named));
        Xml subnet = subnets.get(0);
        return new Network(
                Ec2.required(subnet, "vpcId"),
                Ec2.required(subnet, "subnetId"),
                Ec2.required(subnet, "availabilityZone"));
    }

    private Future<Xml> requireAny(Query query, String set, String otherwise) {
        return ec2.list(query, set)
                .map(found -> found.stream().findFirst().orElseThrow(() -> CloudFault.invalid(otherwise)));
    }
}
