package dev.muster.service.dispatcher;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Licence;
import dev.muster.core.Observation;
import dev.muster.core.provisioning.CloudRoom;
import dev.muster.core.provisioning.Works;
import dev.muster.core.provisioning.Yard;
import dev.muster.model.Blueprint;
import dev.muster.model.BuildPlan;
import dev.muster.model.Confidential;
import dev.muster.model.Flavor;
import dev.muster.model.MachineMark;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Authority;
import dev.muster.provider.CloudFault;
import dev.muster.provider.Provider;
import dev.muster.provider.cloud.CloudSession;
import dev.muster.provider.cloud.Keeper;
import dev.muster.provider.cloud.kubeadm.ClusterKeys;
import dev.muster.provider.cloud.kubeadm.NodeSetup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the calls for one cluster that Muster builds, and tells the controller whatever is new. */
final class Builder {
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

    private final Vertx vertx;
    private final Duration interval;
    private final Supplier<Authority> authority;
    private final Function<String, Future<Optional<String>>> retire;
    private final CloudSession session;
    private final Works works;
    private final Keeper keeper;
    private Duration retry = FIRST_RETRY;
    private @Nullable String trouble;
    private Observation.@Nullable BuildSeen told;
    private boolean working;
    private boolean telling;
    private boolean closed;
    private long timer = -1;

    /** The function retires a node of the built cluster, by its name. */
    Builder(
            Vertx vertx,
            Settings settings,
            Provider provider,
            BuildPlan first,
            Licence licence,
            Supplier<Authority> authority,
            Function<String, Future<Optional<String>>> retire) {
        this.vertx = vertx;
        this.authority = authority;
        this.retire = retire;
        interval = settings.collector().interval();
        session = new CloudSession(vertx, settings, provider, first.account());
        var yard = new Yard(settings.clouds().settle());
        works = new Works(yard, first, Instant.now());
        keeper = new Keeper(
                session,
                licence,
                yard,
                authority.get().installation(),
                first.cluster().uid(),
                this::draft,
                this::tell);
    }

    BuildPlan plan() {
        return works.plan();
    }

    /** A plan that only repeats a failure which this builder has reported must not cut its pause short. */
    void follow(BuildPlan plan) {
        BuildPlan before = works.plan();
        session.follow(plan.account());
        works.follow(plan);
        boolean changed = plan.generation() != before.generation()
                || plan.status().step() != before.status().step();
        if (changed) {
            retry = FIRST_RETRY;
            trouble = null;
            told = null;
        }
        if (changed
                || timer < 0
                || !plan.status().nodes().equals(before.status().nodes())) work();
    }

    void close() {
        closed = true;
        vertx.cancelTimer(timer);
        keeper.close();
        session.close();
    }

    private void work() {
        if (working || closed) return;
        working = true;
        vertx.cancelTimer(timer);
        BuildPlan plan = works.plan();
        boolean checking = plan.status().step() == ProvisionStatus.Step.CHECKING;
        (checking ? check(plan) : keeper.look().compose(listed -> retireNodes())).onComplete(result -> {
            working = false;
            if (closed) return;
            boolean overtaken = plan.generation() != works.plan().generation()
                    || plan.status().step() != works.plan().status().step();
            trouble = result.succeeded() || overtaken ? null : Keeper.words(result.cause());
            tell();
            timer = vertx.setTimer(
                    overtaken
                            ? 1
                            : Math.max(1, pause(checking && result.failed()).toMillis()),
                    due -> work());
        });
    }

    private Duration pause(boolean refused) {
        if (!refused)
            return works.plan().status().step() == ProvisionStatus.Step.DONE || trouble != null
                    ? interval
                    : interval.dividedBy(2);
        Duration pause = retry;
        retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
        return pause;
    }

    private Future<Void> check(BuildPlan plan) {
        return session.cloud()
                .compose(cloud -> cloud.stock()
                        .compose(stock -> CloudRoom.obstacle(stock, plan.spec())
                                .<Future<Void>>map(Future::failedFuture)
                                .orElseGet(() -> cloud.check(plan.spec().template(), stock.publicAddresses()))
                                .map(stock.publicAddresses())))
                .compose(publicAddresses -> vertx.executeBlocking(ClusterKeys::generate, false)
                        .compose(keys -> send(new Observation.BuildChecked(
                                plan.cluster(), plan.generation(), publicAddresses, keys))));
    }

    /** What a node waits for is shown as the step's failure. */
    private Future<Void> retireNodes() {
        return Future.join(works.toRetire().stream()
                        .map(node -> retire.apply(node.name()).transform(result -> {
                            if (result.failed() || result.result().isPresent())
                                return Future.<Void>failedFuture(node.name() + ": "
                                        + (result.failed()
                                                ? Keeper.words(result.cause())
                                                : result.result().get()));
                            works.retired(node);
                            return Future.<Void>succeededFuture();
                        }))
                        .toList())
                .mapEmpty();
    }

    /** One report is in flight at a time. One that is lost is made again after the next listing. */
    private void tell() {
        Observation.BuildSeen report = works.report(trouble);
        if (telling || closed || report.equals(told)) return;
        telling = true;
        send(report).onComplete(result -> {
            telling = false;
            told = result.succeeded() ? report : null;
            if (result.succeeded()) tell();
        });
    }

    private Future<Void> send(Observation observation) {
        return ControllerBus.tell(vertx.eventBus(), observation);
    }

    private Blueprint draft(String uuid, Stock stock, int attempt) {
        BuildPlan plan = works.plan();
        ProvisionStatus.Node node =
                works.node(uuid).orElseThrow(() -> new CloudFault(CloudFault.Sort.BUSY, "It is no longer wanted."));
        if (plan.keys() == null)
            throw new CloudFault(
                    CloudFault.Sort.DENIED,
                    "The cluster's keys cannot be decrypted. Restore the encryption.key that the server had when the cluster was made.");
        String name = plan.spec().flavorOf(node.master());
        Flavor flavor = stock.flavor(name)
                .orElseThrow(() -> new CloudFault(CloudFault.Sort.INVALID, CloudRoom.noSuchFlavor(stock, name)));
        return new Blueprint(
                new MachineMark(authority.get().installation(), plan.cluster().uid(), uuid, Resources.NONE),
                Blueprint.nameFor(node.name(), uuid),
                plan.spec().template(),
                flavor,
                Map.of(),
                new Confidential(
                        NodeSetup.userData(plan.spec(), node, plan.status().endpoint(), plan.keys())),
                attempt);
    }
}
