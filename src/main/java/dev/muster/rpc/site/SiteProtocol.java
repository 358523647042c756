package dev.muster.rpc.site;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.Message;
import dev.muster.bus.Address;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.FromAgent.Sightings;
import dev.muster.proto.AgentProto.FromAgent.Usages;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.site.SiteDescribeRequest;
import dev.muster.proto.site.SiteDescription;
import dev.muster.proto.site.SiteEraseRequest;
import dev.muster.proto.site.SiteListRequest;
import dev.muster.proto.site.SiteListing;
import dev.muster.proto.site.SiteLogs;
import dev.muster.proto.site.SiteLogsRequest;
import dev.muster.proto.site.SiteMetricsRequest;
import dev.muster.proto.site.SiteProto;
import dev.muster.proto.site.SiteRunRequest;
import dev.muster.proto.site.SiteStopRequest;
import dev.muster.proto.site.SiteVolumes;
import dev.muster.rpc.Methods;
import java.time.Duration;

/** The calls that a site serves. */
public final class SiteProtocol {
    /** How our own site begins to say that it refuses a caller that has the token. */
    public static final String UNKNOWN_CALLER = "The certificate of the caller is refused";

    public static final ServiceDescriptor SERVICE = SiteProto.getDescriptor().findServiceByName("ClusterService");

    public static final Call<SiteDescribeRequest, SiteDescription> DESCRIBE =
            call("Describe", SiteDescribeRequest.getDefaultInstance(), SiteDescription.getDefaultInstance());
    public static final Call<SiteListRequest, SiteListing> LIST =
            call("List", SiteListRequest.getDefaultInstance(), SiteListing.getDefaultInstance());
    public static final Call<SiteRunRequest, Sightings> RUN =
            call("Run", SiteRunRequest.getDefaultInstance(), Sightings.getDefaultInstance());
    public static final Call<SiteStopRequest, Sightings> STOP =
            call("Stop", SiteStopRequest.getDefaultInstance(), Sightings.getDefaultInstance());
    public static final Call<SiteLogsRequest, SiteLogs> LOGS =
            call("Logs", SiteLogsRequest.getDefaultInstance(), SiteLogs.getDefaultInstance());
    public static final Call<SiteMetricsRequest, Usages> METRICS =
            call("Metrics", SiteMetricsRequest.getDefaultInstance(), Usages.getDefaultInstance());

    public static final Call<SiteEraseRequest, SiteVolumes> ERASE =
            call("Erase", SiteEraseRequest.getDefaultInstance(), SiteVolumes.getDefaultInstance());
    public static final Call<ToAgent.Publish, FromAgent.Done> PUBLISH =
            call("Publish", ToAgent.Publish.getDefaultInstance(), FromAgent.Done.getDefaultInstance());

    private SiteProtocol() {}

    /** A method, and the address at which the port of Muster's own site hands it to the verticle that answers. */
    public record Call<Q, A>(Methods<Q, A> method, Address<Q, Reply<A>> address) {}

    private static <Q extends Message, A extends Message> Call<Q, A> call(String name, Q request, A answer) {
        return new Call<>(
                Methods.of(SERVICE, name, request, answer), new Address<>("site." + name, Duration.ofSeconds(30)));
    }
}
