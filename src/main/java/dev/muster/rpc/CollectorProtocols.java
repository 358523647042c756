package dev.muster.rpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.centaurus.CentaurusProto;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.centaurus.ReturnMessageClusterProfile;
import dev.muster.proto.centaurus.ReturnMessageClusterState;
import dev.muster.proto.collector.CollectorHello;
import dev.muster.proto.collector.CollectorProto;
import dev.muster.proto.collector.CollectorRequest;
import dev.muster.proto.collector.ProfileBatch;
import dev.muster.proto.collector.ProfileReplies;
import dev.muster.proto.collector.RelayedPoll;
import dev.muster.proto.collector.ReportBatch;
import dev.muster.proto.collector.ReportReplies;

/** The services and methods between a controller and a collector. */
public final class CollectorProtocols {
    public static final ServiceDescriptor PROFILES =
            CentaurusProto.getDescriptor().findServiceByName("ClusterProtocol");
    public static final ServiceDescriptor STATES =
            CentaurusProto.getDescriptor().findServiceByName("ResourceCollectorProtocol");
    public static final ServiceDescriptor PROFILE_BATCHES =
            CollectorProto.getDescriptor().findServiceByName("CollectorProfiles");
    public static final ServiceDescriptor SESSION =
            CollectorProto.getDescriptor().findServiceByName("CollectorSession");

    public static final Methods<ClusterProfile, ReturnMessageClusterProfile> SEND_PROFILE = Methods.of(
            PROFILES,
            "SendClusterProfile",
            ClusterProfile.getDefaultInstance(),
            ReturnMessageClusterProfile.getDefaultInstance());
    public static final Methods<ClusterState, ReturnMessageClusterState> UPDATE_STATUS = Methods.of(
            STATES,
            "UpdateClusterStatus",
            ClusterState.getDefaultInstance(),
            ReturnMessageClusterState.getDefaultInstance());
    public static final Methods<CollectorHello, CollectorRequest> OPEN_SESSION =
            Methods.of(SESSION, "Open", CollectorHello.getDefaultInstance(), CollectorRequest.getDefaultInstance());
    public static final Methods<ProfileBatch, ProfileReplies> SEND_PROFILES =
            Methods.of(PROFILE_BATCHES, "Send", ProfileBatch.getDefaultInstance(), ProfileReplies.getDefaultInstance());
    public static final Methods<ReportBatch, ReportReplies> REPORT =
            Methods.of(SESSION, "Report", ReportBatch.getDefaultInstance(), ReportReplies.getDefaultInstance());

    /** The most profiles, rooms or states in one call. */
    public static final int MOST_A_BATCH = 1000;

    public static final ServiceDescriptor RELAY = CollectorProto.getDescriptor().findServiceByName("PollRelay");
    public static final Methods<ClusterProfile, RelayedPoll> POLL =
            Methods.of(RELAY, "Poll", ClusterProfile.getDefaultInstance(), RelayedPoll.getDefaultInstance());

    private CollectorProtocols() {}
}
