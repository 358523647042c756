package dev.muster.provider.aws;

import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Public addresses. */
final class ElasticIps {
    private final Ec2 ec2;
    private final RecentIds made;

    ElasticIps(Ec2 ec2, RecentIds made) {
        this.ec2 = ec2;
        this.made = made;
    }

    Future<List<PublicAddress>> marked() {
        return list(new Query("DescribeAddresses").where("tag-key", MachineMark.KEY))
                .map(all -> all.stream()
                        .flatMap(address -> Ec2.mark(address)
                                .map(mark -> new PublicAddress(
                                        Ec2.required(address, "allocationId"),
                                        Ec2.required(address, "publicIp"),
                                        mark,
                                        address.textAt("instanceId").orElse(null)))
                                .stream())
                        .toList());
    }

    /** Everybody's that count against the limit: not those of a pool of the account's own, nor those that a service manages. */
    Future<Long> count() {
        return list(new Query("DescribeAddresses"))
                .map(all -> all.stream()
                        .filter(address -> address.textAt("publicIpv4Pool")
                                        .orElse("amazon")
                                        .equals("amazon")
                                && address.textAt("serviceManaged").isEmpty())
                        .count());
    }

    Future<Void> reserve(MachineMark mark) {
        return ec2.call(new Query("AllocateAddress")
                        .with("Domain", "vpc")
                        .marking("elastic-ip", mark, "muster-" + mark.uid()))
                .onSuccess(address -> address.textAt("allocationId").ifPresent(made::add))
                .mapEmpty();
    }

    Future<Void> attach(PublicAddress address, Machine machine) {
        return ec2.call(new Query("AssociateAddress")
                        .with("AllocationId", address.id())
                        .with("InstanceId", machine.id())
                        .with("AllowReassociation", false))
                .mapEmpty();
    }

    Future<Void> detach(PublicAddress address) {
        return find(address).compose(found -> found.map(this::disassociate).orElseGet(Future::succeededFuture));
    }

    Future<Void> release(PublicAddress address) {
        return find(address)
                .compose(found -> found.isEmpty()
                        ? Future.succeededFuture()
                        : disassociate(found.get())
                                .compose(free -> undo(
                                        new Query("ReleaseAddress").with("AllocationId", address.id()),
                                        "InvalidAllocationID.NotFound",
                                        address.id())));
    }

    private Future<Optional<Xml>> find(PublicAddress address) {
        return list(new Query("DescribeAddresses").where("allocation-id", address.id()))
                .map(all -> {
                    Optional<Xml> found = all.stream()
                            .filter(each -> Ec2.has(each, address.id(), "allocationId"))
                            .findFirst();
                    if (found.isEmpty() && made.has(address.id()))
                        throw new CloudFault(
                                CloudFault.Sort.BUSY, "EC2 does not list elastic IP %s yet.".formatted(address.ip()));
                    return found;
                });
    }

    private Future<Void> disassociate(Xml address) {
        return address.textAt("associationId")
                .map(id -> undo(
                        new Query("DisassociateAddress").with("AssociationId", id),
                        "InvalidAssociationID.NotFound",
                        id))
                .orElseGet(Future::succeededFuture);
    }

    /** What is not found is gone, unless it is too new to be found. */
    private Future<Void> undo(Query query, String notFound, String id) {
        return ec2.ask(query)
                .map(answer -> answer.is(notFound) && !made.has(id) ? answer.body() : answer.result())
                .mapEmpty();
    }

    private Future<List<Xml>> list(Query query) {
        return ec2.list(query, "addressesSet");
    }
}
