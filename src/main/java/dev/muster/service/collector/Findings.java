package dev.muster.service.collector;

import dev.muster.core.cluster.HealthTracker;
import dev.muster.model.Ref;
import dev.muster.model.Room;

/** Where the news from polls goes. Of one poll, the room comes first. */
interface Findings {
    void room(Ref cluster, Room room);

    void health(Ref cluster, HealthTracker.Change change);

    /** Nothing more is to be said of this cluster. */
    void withdraw(Ref cluster);
}
