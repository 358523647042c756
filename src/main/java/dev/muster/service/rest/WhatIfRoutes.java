package dev.muster.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bus.Address;
import dev.muster.bus.ControllerBus;
import dev.muster.format.Documents;
import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import dev.muster.model.FailureDomain;
import dev.muster.model.InvalidField;
import dev.muster.model.Outcome;
import dev.muster.model.Supposition;
import dev.muster.model.WhatIf;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The questions about what would happen. */
record WhatIfRoutes(Backend backend, Bodies bodies) {
    private record Read<Q>(Q question, long values) {}

    Map<String, Call.Handler> byId() {
        return Map.of("whatIf", this::one, "whatIfEach", this::each);
    }

    private Future<?> one(Call call) {
        return ask(call, ControllerBus.WHAT_IF, question -> {
            if (question.supposition().supposesNothing())
                throw new Refusal(
                        ErrorCode.INVALID, "The question supposes nothing.", "Give lose, drain, add or apply.");
            return question;
        });
    }

    private Future<?> each(Call call) {
        FailureDomain domain;
        try {
            domain = new FailureDomain(Objects.requireNonNullElse(call.query().text("by"), ""));
        } catch (InvalidField bad) {
            throw Refusal.invalid(
                    "by", String.valueOf(bad.getMessage()), "Say what to lose one at a time, as with by=region.");
        }
        String ticket = UUID.randomUUID().toString();
        call.context().addEndHandler(ended -> {
            if (ended.failed()) ControllerBus.LEAVE_RANKING.ask(backend.bus(), ticket);
        });
        return ask(
                call, ControllerBus.WHAT_IF_EACH, question -> new ControllerBus.SupposeEach(domain, question, ticket));
    }

    private <Q, A> Future<?> ask(
            Call call, Address<Q, Outcome<A>> address, Function<ControllerBus.Suppose, Q> message) {
        int limit = call.query().count("limit");
        return bodies.read(
                call,
                Limits.APPLY_BYTES,
                files -> {
                    WhatIf asked = Refusal.unless(Documents.readBody(files.get(0), WhatIf.class));
                    Documents added = read(asked.add());
                    Documents applied = read(asked.apply());
                    Supposition supposition = asked.with(
                            added.manifests(),
                            applied.manifests(),
                            Stream.concat(added.warnings().stream(), applied.warnings().stream())
                                    .toList());
                    return new Read<>(
                            message.apply(new ControllerBus.Suppose(supposition, call.principal(), limit)),
                            added.values() + applied.values());
                },
                Read::values,
                read -> answer(call, address, read.question()));
    }

    /** The asker may have left while its body waited to be read. */
    private <Q, A> Future<Void> answer(Call call, Address<Q, Outcome<A>> address, Q question) {
        if (!call.answer().isOpen()) return Future.succeededFuture();
        return backend.ask("controller", address, question)
                .map(Refusal::unless)
                .compose(answer -> call.answerAtLength(200, answer));
    }

    private static Documents read(List<WhatIf.File> files) {
        if (files.isEmpty()) return new Documents(List.of(), List.of(), 0);
        return Refusal.unless(Documents.read(files.stream()
                .map(file -> new Source(file.name(), file.text().getBytes(UTF_8)))
                .toList()));
    }
}
