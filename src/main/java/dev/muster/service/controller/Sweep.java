package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.DispatcherBus;
import dev.muster.core.provisioning.Ownerless;
import dev.muster.model.CloudAccount;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Outcome;
import dev.muster.model.Remnants;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One search of every cloud for what has no owner, and the removal of those that an operator has chosen. */
final class Sweep {
    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);

    private final EventBus bus;
    private final Term term;

    private final ControllerBus.Sweep request;
    private final String dispatcher;
    private final Map<String, Remnants.Item> items = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();

    Sweep(EventBus bus, Term term, ControllerBus.Sweep request) {
        this.bus = bus;
        this.term = term;

        this.request = request;
        dispatcher = term.controller().situation().homes().dispatchers().get(0);
    }

    Future<Outcome<Remnants>> run() {
        return Future.all(Ownerless.accounts(term.controller().situation()).stream()
                        .map(this::search)
                        .toList())
                .map(all -> {
                    Remnants.Choice choice = request.remove();
                    if (choice == null) return new Outcome.Ok<>(new Remnants(List.copyOf(items.values()), warnings));
                    choice.ids().stream()
                            .filter(id -> items.values().stream()
                                    .noneMatch(item -> item.id().equals(id)))
                            .forEach(id -> warnings.add("%s is no leftover, so it was not touched.".formatted(id)));
                    return new Outcome.Ok<>(new Remnants(
                            items.values().stream()
                                    .filter(item -> choice.has(item.id()))
                                    .toList(),
                            warnings));
                });
    }

    /** The commit shows that this controller is still the one who knows the owners. */
    private Future<Void> search(CloudAccount account) {
        return DispatcherBus.HOLDINGS
                .of(dispatcher)
                .ask(bus, account)
                .map(all -> chosen(account, all.only(mark -> mark.installation().equals(term.installation()))))
                .compose(chosen -> chosen.isEmpty()
                        ? Future.succeededFuture()
                        : term.observe(List.of()).compose(stored -> discard(account, chosen)))
                .onFailure(cause -> warnings.add("%s could not be searched: %s"
                        .formatted(
                                account.config() == null
                                        ? "The simulated cloud"
                                        : "The cloud of ProviderConfig " + account.config(),
                                cause.getMessage())))
                .otherwiseEmpty();
    }

    private Holdings chosen(CloudAccount account, Holdings ours) {
        return new Holdings(
                ours.machines().stream()
                        .filter(machine -> machine.state() != Machine.State.DELETING
                                && note(account, Remnants.Sort.MACHINE, machine.id(), machine.name(), machine.mark()))
                        .toList(),
                ours.addresses().stream()
                        .filter(address ->
                                note(account, Remnants.Sort.ADDRESS, address.id(), address.ip(), address.mark()))
                        .toList());
    }

    /** Gives whether it is to be removed through this account. Several may lead to the same thing. */
    private boolean note(CloudAccount account, Remnants.Sort sort, String id, String name, MachineMark mark) {
        Optional<String> reason = Ownerless.reason(term.controller().situation().fleet(), mark, sort);
        if (reason.isEmpty()) return false;
        var item = new Remnants.Item(
                account.provider(),
                account.config() == null ? null : account.config().toString(),
                sort,
                id,
                name,
                reason.get(),
                false);
        return items.putIfAbsent(key(mark, id), item) == null
                && request.remove() != null
                && request.remove().has(id);
    }

    private Future<Void> discard(CloudAccount account, Holdings chosen) {
        return DispatcherBus.DISCARD
                .of(dispatcher)
                .ask(bus, new DispatcherBus.Discard(account, chosen))
                .onSuccess(refusals -> {
                    chosen.machines().forEach(machine -> conclude(machine.mark(), machine.id(), refusals));
                    chosen.addresses().forEach(address -> conclude(address.mark(), address.id(), refusals));
                })
                .mapEmpty();
    }

    private void conclude(MachineMark mark, String id, Map<String, String> refusals) {
        if (refusals.containsKey(id)) {
            warnings.add("%s was not removed: %s".formatted(id, refusals.get(id)));
            return;
        }
        LOG.info("Leftover {} was removed for {}", id, request.actor());
        items.computeIfPresent(key(mark, id), (key, item) -> item.asRemoved());
    }

    private static String key(MachineMark mark, String id) {
        return mark.text() + " " + id;
    }
}
