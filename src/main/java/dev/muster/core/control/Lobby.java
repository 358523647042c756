package dev.muster.core.control;

import dev.muster.core.Command;
import dev.muster.core.application.ApplicationCommands;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.workload.JointAdmission;
import dev.muster.model.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Commands about applications. One that needs room waits here for the schedulers, and later ones about that application behind it. */
final class Lobby {
    private final Ledger ledger;
    private final BiConsumer<Request, Decision> conclude;
    private final Map<Key, Deque<Request>> lines = new HashMap<>();
    private final Deque<Ask> unasked = new ArrayDeque<>();
    private final List<Ask> out = new ArrayList<>();

    /** All the questions of one application, and how many rounds fell short before them. */
    private record Ask(Key application, List<Inquiry.Question> questions, int shortRounds) {}

    Lobby(Ledger ledger, BiConsumer<Request, Decision> conclude) {
        this.ledger = ledger;
        this.conclude = conclude;
    }

    void submit(Key application, Request request) {
        Deque<Request> line = lines.computeIfAbsent(application, key -> new ArrayDeque<>(2));
        line.add(request);
        if (line.size() == 1) advance(application);
    }

    boolean hasLine(Key application) {
        return lines.containsKey(application);
    }

    /** For the next round: those of whole applications, until there are that many. */
    List<Inquiry.Question> questions(int enough) {
        if (unasked.isEmpty()) return List.of();
        var questions = new ArrayList<Inquiry.Question>();
        while (!unasked.isEmpty() && questions.size() < enough) {
            out.add(unasked.element());
            questions.addAll(unasked.remove().questions());
        }
        return questions;
    }

    /** Takes the answers, which are the first of the round. Returns how many those were. */
    int take(Scrutiny scrutiny) {
        int position = 0;
        for (Ask ask : out) {
            if (scrutiny.mustRepeat()) unasked.add(ask);
            else
                take(
                        ask,
                        IntStream.range(position, position + ask.questions().size())
                                .mapToObj(scrutiny::on)
                                .toList());
            position += ask.questions().size();
        }
        out.clear();
        return position;
    }

    private void take(Ask ask, List<Scrutiny.Verdict> verdicts) {
        JointAdmission admission = firstInLine(ask.application()).orElse(null);
        if (admission == null) return;
        boolean exhaustive = ask.shortRounds() > 0;
        List<Inquiry.Question> now = admission.questions(exhaustive);
        boolean same = now.size() == verdicts.size()
                && IntStream.range(0, now.size())
                        .allMatch(i -> now.get(i)
                                .demand()
                                .asksLike(ask.questions().get(i).demand()));
        Optional<Decision> decision = verdicts.stream()
                .map(Scrutiny.Verdict::error)
                .filter(Objects::nonNull)
                .findFirst()
                .map(admission::schedulerFailed)
                .or(() -> same
                        ? admission.decide(
                                verdicts.stream().map(Scrutiny.Verdict::offers).toList(),
                                exhaustive,
                                ask.shortRounds() < Rounds.MOST_RETRIES)
                        : Optional.empty());
        if (decision.isEmpty()) {
            unasked.add(new Ask(ask.application(), admission.questions(true), ask.shortRounds() + 1));
            return;
        }
        conclude.accept(Objects.requireNonNull(lines.get(ask.application())).remove(), decision.get());
        advance(ask.application());
    }

    private void advance(Key application) {
        firstInLine(application)
                .ifPresent(admission -> unasked.add(new Ask(application, admission.questions(false), 0)));
    }

    /** Concludes the commands that need no room, and gives the first that does, decided on the state as it now is. */
    private Optional<JointAdmission> firstInLine(Key application) {
        Deque<Request> line = Objects.requireNonNull(lines.get(application));
        while (!line.isEmpty()) {
            Request request = line.element();
            Situation situation = ledger.situation();
            Decision decision = Commands.decide(situation, request.command(), request.terms());
            Optional<JointAdmission> admission = request.command() instanceof Command.Put
                    ? JointAdmission.of(situation, decision, ApplicationCommands.subject(application))
                    : Optional.empty();
            if (admission.isPresent()) return admission;
            conclude.accept(line.remove(), decision);
        }
        lines.remove(application);
        return Optional.empty();
    }
}
