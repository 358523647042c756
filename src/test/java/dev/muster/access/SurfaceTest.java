package dev.muster.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.service.bridge.Addresses;
import java.io.IOException;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class SurfaceTest {
    /** {@link WalkIT} holds a server to those expectations. */
    @Test
    void everyOperationMethodAndAddressHasItsExpectedCallers() throws IOException {
        var all = new ArrayList<>(Surface.methods());
        Surface.routes().forEach(route -> all.add(route.id()));
        assertThat(Surface.audiences().keySet())
                .as("src/test/resources/access/operations.txt")
                .containsExactlyInAnyOrderElementsOf(all)
                .containsAll(Addresses.operations());
    }
}
