package dev.muster.core;

import dev.muster.model.AuditRecord;
import dev.muster.model.ClusterReport;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.PublishedValues;
import dev.muster.model.Require;
import dev.muster.model.Resource;
import dev.muster.model.Sighting;
import dev.muster.model.Token;
import dev.muster.model.WorkloadSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client asks for. */
public sealed interface Command {
    /** What the audit trail says that it is about. */
    default AuditRecord.Target target() {
        return this instanceof Targeted about
                ? AuditRecord.Target.of(about.kind(), about.key())
                : AuditRecord.Target.NONE;
    }

    /** A command about one resource. */
    sealed interface Targeted extends Command {
        Kind kind();

        Key key();
    }

    /** Creates or replaces; with {@code onlyNew}, a resource that exists is refused. */
    record Put(Resource resource, boolean onlyNew) implements Targeted {
        @Override
        public Kind kind() {
            return resource.kind();
        }

        @Override
        public Key key() {
            return resource.key();
        }
    }

    record Delete(Kind kind, Key key, boolean force) implements Targeted {}

    record Scale(Key key, int replicas) implements Targeted {
        public Scale {
            Require.between("replicas", replicas, 0, WorkloadSpec.MAX_REPLICAS);
        }

        @Override
        public Kind kind() {
            return Kind.WORKLOAD;
        }
    }

    /** An operator's word that an instance which is out of contact no longer runs. */
    record Release(Key key) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.INSTANCE;
        }
    }

    /** The state of an instance, from the software of a cluster that reports on itself. */
    record Report(Key key, Sighting sighting) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.INSTANCE;
        }
    }

    /** The health, room and nodes of a cluster that reports on itself. */
    record ReportCluster(Key key, ClusterReport report) implements Targeted {

        @Override
        public Kind kind() {
            return Kind.CLUSTER;
        }
    }

    /** About one node, or with no node the whole cluster. A drain that is forced begins though not everything can leave. */
    record SetCordon(Key key, @Nullable String node, Step step, boolean force) implements Targeted {
        public enum Step {
            CORDON,
            DRAIN,
            /** Leaves it cordoned. Of a whole cluster, it calls off a deletion too. */
            CANCEL_DRAIN,
            /** Ends a drain as well. Of a whole cluster, it calls off a deletion too. */
            UNCORDON
        }

        @Override
        public Kind kind() {
            return Kind.CLUSTER;
        }
    }

    /** Replaces an instance with one on another cluster: the given one, or else the best. */
    record Move(Key key, @Nullable Key to, boolean cancel) implements Targeted {

        @Override
        public Kind kind() {
            return Kind.INSTANCE;
        }
    }

    record PauseRollout(Key key, boolean paused) implements Targeted {

        @Override
        public Kind kind() {
            return Kind.WORKLOAD;
        }
    }

    /** Without a version, to the one before the current one. */
    record UndoRollout(Key key, @Nullable Integer version) implements Targeted {

        @Override
        public Kind kind() {
            return Kind.WORKLOAD;
        }
    }

    /** Scales up by one. The reply has the new instance, or the workload if that waits for room. */
    record AddReplica(Key key) implements Targeted {

        @Override
        public Kind kind() {
            return Kind.WORKLOAD;
        }
    }

    /** Stops this instance and scales its workload down by one, so that it is not replaced. */
    record DropReplica(Key key, boolean force) implements Targeted {

        @Override
        public Kind kind() {
            return Kind.INSTANCE;
        }
    }

    /** Stops or restarts an instance in its place; with no halt, starts it. */
    record SetHalt(Key key, InstanceStatus.@Nullable Halt halt) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.INSTANCE;
        }
    }

    record RemoveStrays(Key key) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.CLUSTER;
        }
    }

    record RotateKey(Key key) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.APPLICATION;
        }
    }

    /** From an instance of one part of an application. */
    record Publish(Key key, String part, PublishedValues values) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.APPLICATION;
        }
    }

    /** What an instance bears. It is kept in memory only. */
    record PushMetrics(Key key, Map<String, Double> metrics) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.INSTANCE;
        }
    }

    /** The digest is of a secret that the controller never sees. */
    record IssueToken(Token token, String digest) implements Command {}

    /** Exchanges the sender's own join token for the rights of its cluster. */
    record SpendToken() implements Command {}

    record RevokeToken(Key key) implements Targeted {
        @Override
        public Kind kind() {
            return Kind.TOKEN;
        }
    }

    record ResumeFailover() implements Command {}
}
