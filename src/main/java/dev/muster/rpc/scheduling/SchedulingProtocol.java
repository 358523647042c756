package dev.muster.rpc.scheduling;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.proto.scheduler.ProbeReply;
import dev.muster.proto.scheduler.ProbeRequest;
import dev.muster.proto.scheduler.SchedulerProto;
import dev.muster.rpc.Methods;

/** The service and methods of a scheduler that is another process. */
public final class SchedulingProtocol {
    public static final ServiceDescriptor SERVICE =
            SchedulerProto.getDescriptor().findServiceByName("Scheduling");
    public static final Methods<ProbeRequest, ProbeReply> PROBE =
            Methods.of(SERVICE, "Probe", ProbeRequest.getDefaultInstance(), ProbeReply.getDefaultInstance());
    public static final Methods<PlaceRequest, PlaceReply> PLACE =
            Methods.of(SERVICE, "Place", PlaceRequest.getDefaultInstance(), PlaceReply.getDefaultInstance());

    private SchedulingProtocol() {}
}
