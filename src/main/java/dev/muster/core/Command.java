package dev.muster.core;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Require;
import dev.muster.model.Resource;
import dev.muster.model.Sighting;
import dev.muster.model.WorkloadSpec;

/** What a client asks for. */
public sealed interface Command {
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

    record ResumeFailover() implements Command {}
}
