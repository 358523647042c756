package dev.muster.service.dispatcher;

import dev.muster.bus.Licence;
import dev.muster.core.Order;
import dev.muster.core.dispatch.Worklist;
import dev.muster.model.Berth;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.provider.ClusterLink;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that the dispatcher keeps for one cluster. */
final class Lane {
    final Worklist worklist;

    /** Whether its last call failed. */
    boolean suspect;

    boolean reportingStrays;

    private final Function<Profile, ClusterLink> links;
    private final Licence licence;
    private Order.Track track;
    private @Nullable ClusterLink link;

    Lane(Order.Track track, Worklist worklist, Function<Profile, ClusterLink> links, Licence licence) {
        this.licence = licence;
        this.track = track;
        this.worklist = worklist;
        this.links = links;
    }

    Ref cluster() {
        return track.profile().cluster();
    }

    boolean answering() {
        return track.answering();
    }

    void follow(Order.Track next) {
        if (!next.profile().equals(track.profile())) link = null;
        if (next.answering() && !track.answering()) suspect = false;
        track = next;
    }

    /** A provider that throws fails this call, and no other. */
    <T> Future<T> call(Function<ClusterLink, Future<T>> call) {
        if (!licence.isValid()) return Future.failedFuture("this member stands aside");
        try {
            if (link == null) link = links.apply(track.profile());
            return call.apply(link);
        } catch (RuntimeException thrown) {
            return Future.failedFuture(thrown);
        }
    }

    void inherit(List<Berth> berths) {
        if (berths.isEmpty()) return;
        call(current -> {
            current.inherit(berths);
            return Future.succeededFuture();
        });
    }

    void handOver() {
        if (link != null) link.handOver();
    }

    void forget() {
        if (link != null) link.forget();
        link = null;
    }
}
