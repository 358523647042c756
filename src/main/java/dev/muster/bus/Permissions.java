package dev.muster.bus;

import dev.muster.model.Kind;
import dev.muster.model.Right;
import dev.muster.model.Spelling;
import java.util.HashMap;
import java.util.Map;

/**
 * The right that each operation needs. The REST API and the bridge know an operation by its id in the contract, and gRPC
 * by its method's full name. Those that take no token, or a key of their own, are not here.
 */
public final class Permissions {
    private static final Map<String, Right> RIGHTS = new HashMap<>();

    static {
        for (Kind kind : Kind.values()) {
            String one = Spelling.of(kind);
            declare(Right.toRead(kind), "listAll" + one + "s", "list" + one + "s", "get" + one);
            declare(Right.toWrite(kind), "create" + one, "put" + one, "patch" + one, "delete" + one);
        }
        // Its name is in the body, where a scheduler's token could give any.
        declare(Right.ADMINISTER_FLEET, "createScheduler");

        declare(Right.IDENTIFY, "whoami", "getTls");
        declare(Right.JOIN, "muster.v1.Certificates/Certify");
        declare(Right.VIEW, "getSummary", "explainWorkload", "explainInstance", "getInstanceLogs", "getInstanceUsage");
        declare(Right.VIEW, "listWorkloadEndpoints", "streamWorkloadEndpoints", "listNamespaceEndpoints");
        declare(Right.VIEW, "listOrkaWorkloads", "getOrkaWorkload", "listOrkaInstances", "getOrkaInstance");
        // The controller holds the documents of a question to the rights that an apply of them takes.
        declare(Right.VIEW, "whatIf", "whatIfEach");
        declare(Right.VIEW_WORK, "listEvents", "streamEvents");
        declare(Right.VIEW_FLEET, "getMetrics", "listMembers");

        // The controller also checks each document, and prunes only what the token could delete.
        declare(Right.OPERATE, "apply", "plan");
        declare(Right.OPERATE, "scaleWorkload", "pauseRollout", "resumeRollout", "undoRollout", "rotateApplicationKey");
        declare(Right.OPERATE, "moveInstance", "releaseInstance", "stopInstance", "startInstance", "restartInstance");
        declare(Right.OPERATE, "createOrkaWorkload", "deleteOrkaWorkload");
        declare(Right.OPERATE, "createOrkaInstance", "deleteOrkaInstance", "forceDeleteOrkaInstance");
        declare(Right.ADMINISTER, "cordonCluster", "uncordonCluster", "drainCluster", "removeStrays", "getKubeconfig");
        declare(Right.ADMINISTER_FLEET, "revokeToken", "getBackup", "resumeFailover");
        declare(Right.ADMINISTER_FLEET, "listLeftovers", "removeLeftovers");

        declare(Right.ADMINISTER, "listAudit");
        declare(Right.ADMINISTER_FLEET, "rotateEncryptionKey");
        declare(Right.MEASURE_INSTANCE, "pushInstanceMetrics");
        declare(Right.REPORT_INSTANCE, "reportInstance", "muster.v1.Reports/ReportInstance");
        declare(Right.SERVE_CLUSTER, "reportCluster", "muster.v1.Reports/ReportCluster", "muster.v1.Agents/Join");
        declare(Right.REPORT_HEALTH, "proto.ResourceCollectorProtocol/UpdateClusterStatus");
        declare(Right.COLLECT, "muster.v1.CollectorSession/Open", "muster.v1.CollectorSession/Report");
        declare(Right.COLLECT, "muster.v1.PollRelay/Poll");
        // A profile says what is dialled, and with whose credentials. Only the controller sends them.
        declare(Right.ADMINISTER_FLEET, "proto.ClusterProtocol/SendClusterProfile", "muster.v1.CollectorProfiles/Send");
        declare(Right.IDENTIFY, "grpc.health.v1.Health/Check", "grpc.health.v1.Health/Watch");
        declare(Right.IDENTIFY, "grpc.reflection.v1.ServerReflection/ServerReflectionInfo");
        declare(Right.IDENTIFY, "grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo");
    }

    private Permissions() {}

    /** What is not declared is for administrators alone. So is all that a site or a lone scheduler serves to its one token. */
    public static Right of(String operation) {
        return RIGHTS.getOrDefault(operation, Right.ADMINISTER_FLEET);
    }

    private static void declare(Right right, String... operations) {
        for (String operation : operations) RIGHTS.put(operation, right);
    }
}
