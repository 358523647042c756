package dev.muster.cli.client;

import dev.muster.model.ClusterPhase;
import dev.muster.model.DefinitionStatus;
import dev.muster.model.InstancePhase;
import dev.muster.model.Kind;
import dev.muster.model.Namespace;
import dev.muster.model.PartPhase;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Scheduler;
import dev.muster.model.Secret;
import dev.muster.model.Spelling;
import dev.muster.model.Token;
import dev.muster.model.Volume;
import dev.muster.model.WorkloadPhase;
import java.util.List;

/** The phases of each kind, as they are spelled in documents. */
public final class Phases {
    private Phases() {}

    public static List<String> of(Kind kind) {
        List<Enum<?>> phases = switch (kind) {
            case NAMESPACE -> List.of(Namespace.Phase.values());
            case TOKEN -> List.of(Token.Phase.values());
            case SCHEDULER -> List.of(Scheduler.Phase.values());
            case PROVIDER_CONFIG -> List.of(ProviderConfig.Phase.values());
            case SECRET -> List.of(Secret.Phase.values());
            case VOLUME -> List.of(Volume.Phase.values());
            case COMPONENT, GROUP -> List.of(DefinitionStatus.Phase.values());
            case APPLICATION -> List.of(PartPhase.values());
            case CLUSTER -> List.of(ClusterPhase.values());
            case WORKLOAD -> List.of(WorkloadPhase.values());
            case INSTANCE -> List.of(InstancePhase.values());
        };
        return phases.stream().map(Spelling::of).toList();
    }

    /** Takes the word in any case. */
    public static String parse(Kind kind, String word) {
        return of(kind).stream()
                .filter(word::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new WrongUsage("\"%s\" is not a phase of %s, which have %s."
                        .formatted(word, kind.plural(), String.join(", ", of(kind)))));
    }
}
