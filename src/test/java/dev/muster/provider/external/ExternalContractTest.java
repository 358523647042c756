package dev.muster.provider.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Bytes;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ProviderContract;
import dev.muster.provider.Samples;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExternalContractTest extends ProviderContract {
    private static final Authority AUTHORITY = new Authority("test", 1);
    private static final Resources DECLARED = Resources.of(4000, Bytes.GIB);

    @Override
    protected Profile profile() {
        return Samples.profile("far", 1, "external", DECLARED, null);
    }

    @Override
    protected Settings settings() {
        return Samples.settings(
                Duration.ofSeconds(5), Duration.ofSeconds(30), new Settings.Providers.Fake(false, null));
    }

    @Test
    void itReportsOnItselfAndHasWhatWasDeclared() {
        assertThat(provider().selfReporting()).isTrue();
        assertThat(room().total()).isEqualTo(DECLARED);
    }

    @Test
    void itNeverClaimsToKnowAnInstance() {
        List<Sighting> started = call(link -> link.start(AUTHORITY, List.of(Samples.assignment("a", null))));
        List<Sighting> stopped = call(link -> link.stop(AUTHORITY, List.of(Samples.berth("a", null))));

        assertThat(started).isEmpty();
        assertThat(stopped).isEmpty();
        assertThatThrownBy(() -> call(link -> link.list(AUTHORITY))).hasMessageContaining("itself");
    }
}
