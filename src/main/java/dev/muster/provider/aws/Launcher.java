package dev.muster.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Blueprint;
import dev.muster.model.CloudSpec;
import dev.muster.model.Confidential;
import dev.muster.model.MachineMark;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Keeper;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes instances. */
final class Launcher {
    private static final int MOST_USER_DATA = 16 * 1024;
    private static final int MOST_SPENT_TOKENS = 8;

    private final Ec2 ec2;
    private final CloudSpec spec;
    private final Networks networks;
    private final RecentIds made;

    Launcher(Ec2 ec2, CloudSpec spec, Networks networks, RecentIds made) {
        this.ec2 = ec2;
        this.spec = spec;
        this.networks = networks;
        this.made = made;
    }

    Future<Void> check(String image, boolean publicAddresses) {
        return Image.find(ec2, image)
                .compose(found -> networks.requireKeyPair())
                .compose(found -> networks.find())
                .compose(network -> networks.groups(network)
                        .compose(found ->
                                publicAddresses ? networks.requireGateway(network) : Future.succeededFuture()));
    }

    Future<Void> launch(Blueprint blueprint) {
        return Future.succeededFuture(blueprint)
                .map(this::order)
                .compose(order -> withImage(order, blueprint))
                .compose(this::withNetwork)
                .recover(Keeper::beforeAnyChange)
                .compose(order -> run(order, blueprint, 0));
    }

    private Query order(Blueprint blueprint) {
        return new Query("RunInstances")
                .with("InstanceType", blueprint.flavor().id())
                .with("MinCount", 1)
                .with("MaxCount", 1)
                .with("KeyName", spec.sshKeyName())
                .with("UserData", encoded(blueprint.userData()))
                .with("MetadataOptions.HttpEndpoint", "enabled")
                .with("MetadataOptions.HttpTokens", "required")
                // The user data hold secrets. One hop keeps them from containers that have a network of their own.
                .with("MetadataOptions.HttpPutResponseHopLimit", 1)
                .marking("instance", blueprint.mark(), blueprint.name())
                .marking("volume", blueprint.mark(), blueprint.name());
    }

    private Future<Query> withImage(Query order, Blueprint blueprint) {
        return Image.find(ec2, blueprint.image()).map(image -> {
            Disks.map(order, image, blueprint.disks());
            return order.with("ImageId", image.id());
        });
    }

    private Future<Query> withNetwork(Query order) {
        return networks.find()
                .compose(network -> networks.groups(network)
                        .map(groups -> order.with("SubnetId", network.subnet())
                                .with("Placement.AvailabilityZone", network.subnet() == null ? network.zone() : null)
                                .withEach("SecurityGroupId", groups)));
    }

    /**
     * Attempts are counted from 0 again after a restart, so a token may be that of an instance which has since been terminated. EC2
     * then makes nothing, and the next token in a fixed series is tried.
     */
    private Future<Void> run(Query order, Blueprint blueprint, int spent) {
        MachineMark mark = blueprint.mark();
        UUID subject = UUID.nameUUIDFromBytes(
                String.join(":", mark.installation(), mark.owner(), mark.uid()).getBytes(UTF_8));
        return ec2.ask(order.with("ClientToken", subject + "-" + blueprint.attempt() + "-" + spent))
                .compose(answer -> {
                    // An earlier order with this token was taken, so its instance is to be awaited.
                    if (answer.is("IdempotentParameterMismatch")) return Future.succeededFuture();
                    if (!answer.is("IdempotentInstanceTerminated")) {
                        Xml instance = answer.result()
                                .first("instancesSet", "item")
                                .orElseThrow(() ->
                                        new IllegalStateException("EC2's reply to RunInstances names no instance."));
                        if (!Ec2.has(instance, "terminated", "instanceState", "name")) {
                            made.add(Ec2.required(instance, "instanceId"));
                            return Future.succeededFuture();
                        }
                    }
                    // Giving up counts as an order that led to nothing, after which the caller raises the attempt.
                    return spent < MOST_SPENT_TOKENS ? run(order, blueprint, spent + 1) : Future.succeededFuture();
                });
    }

    private static @Nullable String encoded(@Nullable Confidential userData) {
        if (userData == null) return null;
        byte[] bytes = userData.text().getBytes(UTF_8);
        if (bytes.length > MOST_USER_DATA)
            throw CloudFault.invalid(
                    "Its user data, with variables and files, have %d bytes, and EC2 takes at most %d. Let the machine fetch what is large."
                            .formatted(bytes.length, MOST_USER_DATA));
        return Base64.getEncoder().encodeToString(bytes);
    }
}
