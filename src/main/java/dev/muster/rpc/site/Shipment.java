package dev.muster.rpc.site;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Sighting;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Sends assignments to an agent or a site, in messages of a bounded size. It withholds those that the receiver cannot take,
 * and fails them with the reason.
 */
public final class Shipment {
    /** Room is left for the rest of the message. */
    private static final int LARGEST_ASSIGNMENT = Caller.MAX_MESSAGE_BYTES - (1 << 20);

    /** No further message is begun after this, so that the call ends well within its limit. */
    private static final Duration TIME_TO_SEND = Duration.ofMillis(500);

    /** An assignment as it goes on the wire, and where to. */
    public record Item(Berth berth, ToAgent.Assignment message) {}

    /** The other end. */
    public interface Receiver {
        /** The subject of a sentence, such as "The site". */
        String title();

        /** What a user can do about a field that it does not support, as a sentence. */
        String remedy();

        Future<List<Sighting>> run(List<Item> items);

        Future<Listing> list();
    }

    private final Receiver receiver;
    private final Set<String> supported;
    private final int messageBytes;
    private final Deque<Assignment> waiting;
    private final Map<Berth, String> withheld = new LinkedHashMap<>();
    private final List<Sighting> shown = new ArrayList<>();
    private final long beganNanos = System.nanoTime();

    private Shipment(Receiver receiver, Set<String> supported, int messageBytes, List<Assignment> assignments) {
        this.receiver = receiver;
        this.supported = supported;
        this.messageBytes = messageBytes;
        this.waiting = new ArrayDeque<>(assignments);
    }

    /**
     * Those for which the time did not suffice are left out of the answer, and so are asked for again.
     *
     * @param messageBytes exceeded only by one assignment alone
     */
    public static Future<List<Sighting>> send(
            Receiver receiver, Set<String> supported, int messageBytes, List<Assignment> assignments) {
        var shipment = new Shipment(receiver, supported, messageBytes, assignments);
        return shipment.sendNext().compose(sent -> shipment.refuseWithheld()).map(done -> List.copyOf(shipment.shown));
    }

    private Future<Void> sendNext() {
        List<Item> items = pack();
        if (items.isEmpty()) return Future.succeededFuture();
        return receiver.run(items).compose(answer -> {
            shown.addAll(answer);
            return System.nanoTime() - beganNanos < TIME_TO_SEND.toNanos() ? sendNext() : Future.succeededFuture();
        });
    }

    private List<Item> pack() {
        var items = new ArrayList<Item>();
        long bytes = 0;
        while (!waiting.isEmpty()) {
            Assignment assignment = waiting.getFirst();
            ToAgent.Assignment message = AgentMessages.write(assignment);
            Optional<String> objection = objection(message);
            if (objection.isPresent()) {
                withheld.put(assignment.berth(), objection.get());
            } else {
                bytes += message.getSerializedSize();
                if (bytes > messageBytes && !items.isEmpty()) break;
                items.add(new Item(assignment.berth(), message));
            }
            waiting.removeFirst();
        }
        return items;
    }

    private Optional<String> objection(ToAgent.Assignment message) {
        Set<String> lacking = Features.lacking(message, supported);
        if (!lacking.isEmpty())
            return Optional.of("%s does not support %s. %s"
                    .formatted(receiver.title(), String.join(", ", lacking), receiver.remedy()));
        if (message.getSerializedSize() <= LARGEST_ASSIGNMENT) return Optional.empty();
        return Optional.of(
                "Its files and secrets come to more than %s, which cannot be sent. Put the large ones in its image or a volume."
                        .formatted(new Bytes(LARGEST_ASSIGNMENT)));
    }

    /** {@code Failed} promises that it is not there, and the receiver may have started it while it supported more. */
    private Future<Void> refuseWithheld() {
        if (withheld.isEmpty()) return Future.succeededFuture();
        return receiver.list()
                .andThen(listed -> {
                    if (listed.succeeded()) refuse(listed.result());
                })
                .mapEmpty();
    }

    private void refuse(Listing listing) {
        var present = new HashMap<String, Sighting>();
        listing.sightings().forEach(sighting -> present.put(sighting.uid(), sighting));
        withheld.forEach((berth, reason) -> {
            Sighting there = present.get(berth.uid());
            if (there != null) shown.add(there);
            else if (listing.speaksFor(berth))
                shown.add(new Sighting(berth.uid(), InstancePhase.FAILED, false, List.of(), null, 0, 0, reason));
        });
    }
}
