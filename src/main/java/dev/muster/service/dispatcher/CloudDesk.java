package dev.muster.service.dispatcher;

import dev.muster.bus.DispatcherBus;
import dev.muster.bus.Licence;
import dev.muster.model.BuildPlan;
import dev.muster.model.CloudAccount;
import dev.muster.model.Holdings;
import dev.muster.model.Settings;
import dev.muster.provider.Authority;
import dev.muster.provider.Cloud;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.provider.cloud.CloudSession;
import dev.muster.provider.cloud.Keeper;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A dispatcher's dealings with clouds as such: the clusters that it builds, and what is left over. */
final class CloudDesk {
    private static final Logger LOG = LoggerFactory.getLogger(CloudDesk.class);

    private final Vertx vertx;
    private final Settings settings;
    private final Providers providers;
    private final Licence licence;
    private final Function<String, Optional<Lane>> lanes;
    private final Supplier<Authority> authority;
    private final Map<String, Builder> builders = new HashMap<>();

    CloudDesk(
            Vertx vertx,
            Settings settings,
            Providers providers,
            Licence licence,
            Function<String, Optional<Lane>> lanes,
            Supplier<Authority> authority) {
        this.vertx = vertx;
        this.settings = settings;
        this.providers = providers;
        this.licence = licence;
        this.lanes = lanes;
        this.authority = authority;
    }

    void build(BuildPlan plan) {
        String uid = plan.cluster().uid();
        Builder known = builders.get(uid);
        if (known != null
                && !known.plan().account().provider().equals(plan.account().provider())) leave(uid);
        providers
                .find(plan.account().provider())
                .ifPresentOrElse(
                        provider -> builders.computeIfAbsent(
                                        uid,
                                        first -> new Builder(
                                                vertx,
                                                settings,
                                                provider,
                                                plan,
                                                licence,
                                                authority,
                                                node -> retire(uid, node)))
                                .follow(plan),
                        () -> LOG.error(
                                "Cluster {} is not built, because provider {} is not installed",
                                plan.cluster().key(),
                                plan.account().provider()));
    }

    void leave(String clusterUid) {
        Optional.ofNullable(builders.remove(clusterUid)).ifPresent(Builder::close);
    }

    void clear() {
        List.copyOf(builders.keySet()).forEach(this::leave);
    }

    Future<Holdings> holdings(CloudAccount account) {
        return within(account, Cloud::holdings);
    }

    /** One after another. Gives the cloud's words for each that stays, by its id. */
    Future<Map<String, String>> discard(DispatcherBus.Discard order) {
        var refusals = new HashMap<String, String>();
        return within(order.account(), cloud -> {
            var calls = new LinkedHashMap<String, Supplier<Future<Void>>>();
            order.holdings().addresses().forEach(address -> calls.put(address.id(), () -> cloud.release(address)));
            order.holdings().machines().forEach(machine -> calls.put(machine.id(), () -> cloud.delete(machine)));
            Future<Void> done = Future.succeededFuture();
            for (var call : calls.entrySet())
                done = done.compose(before -> call.getValue()
                        .get()
                        .onFailure(cause -> refusals.put(call.getKey(), Keeper.words(cause)))
                        .otherwiseEmpty());
            return done.map(all -> Map.copyOf(refusals));
        });
    }

    private <T> Future<T> within(CloudAccount account, Function<Cloud, Future<T>> work) {
        Provider provider = providers.find(account.provider()).orElse(null);
        if (provider == null) return Future.failedFuture("Provider " + account.provider() + " is not installed.");
        var session = new CloudSession(vertx, settings, provider, account);
        return session.cloud().compose(work).andThen(done -> session.close());
    }

    private Future<Optional<String>> retire(String clusterUid, String node) {
        return lanes.apply(clusterUid)
                .filter(Lane::answering)
                .map(lane -> lane.call(link -> link.retire(authority.get(), node))
                        .timeout(settings.clouds().timeout().toMillis(), TimeUnit.MILLISECONDS))
                .orElseGet(() -> Future.succeededFuture(
                        Optional.of("The cluster does not answer, so its pods cannot be moved.")));
    }
}
