package dev.muster.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.AgentBus;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.CredentialsBus;
import dev.muster.bus.DispatcherBus;
import dev.muster.bus.MetadataBus;
import dev.muster.bus.SchedulerBus;
import dev.muster.bus.WireForm;
import dev.muster.model.Assignment;
import dev.muster.model.Cluster;
import dev.muster.model.Confidential;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Resources;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WireFormTest {
    private static final Set<Class<?>> SCALARS = Set.of(
            String.class,
            Boolean.class,
            boolean.class,
            Integer.class,
            int.class,
            Long.class,
            long.class,
            Double.class,
            double.class,
            Instant.class,
            Duration.class,
            Resources.class,
            List.class,
            Set.class,
            Map.class);

    @Test
    void everyResourceComesBackEqual() {
        var any = new RandomResources(new Random(9));
        for (int round = 0; round < 300; round++) {
            Object message = new Outcome.Ok<>(List.of(any.withHistory(any.wanted()), any.instance()));
            assertThat(WireForm.read(WireForm.write(message))).isEqualTo(message);
        }
    }

    @Test
    void secretsAndOddValuesComeBackEqual() {
        Object message = List.of(
                new Confidential("hush"),
                "\0 \ud800 é",
                Map.of(new Key("a", "b"), Double.NaN),
                Set.of(Long.MIN_VALUE),
                Duration.ofNanos(-1),
                Instant.MAX);
        assertThat(WireForm.read(WireForm.write(message))).isEqualTo(message);
    }

    @Test
    void whatIsSharedStaysShared() {
        var key = new Key("default", "web");
        var read = (List<?>) WireForm.read(WireForm.write(List.of(key, key)));
        assertThat(read.get(0)).isSameAs(read.get(1));
    }

    @Test
    void aMessageOfAnotherReleaseMayHaveMoreFieldsOrFewer() {
        assertThat(
                        read(
                                "[[\"dev.muster.bus.DispatcherBus$Orders\", \"novelty\", \"installation\"], [\"list\", 1], \"one\"]"))
                .isEqualTo(new DispatcherBus.Orders("one", 0, 0, List.of()));
    }

    @Test
    void nothingButOurOwnRecordsIsMade() {
        for (String type : List.of("java.lang.ProcessBuilder", "jdk.net.UnixDomainPrincipal", "dev.muster.bus.Gate"))
            assertThatThrownBy(() -> read("[[\"" + type + "\"]]")).hasMessageEndingWith(type + " is no message");
        assertThatThrownBy(() -> read("[\"list\", "))
                .hasMessageStartingWith("A message from another member cannot be read");
    }

    /** A field of another type would work on one server, and fail only between members. */
    @Test
    void allThatCanGoToAnotherMemberHasAWireForm() {
        var seen = new HashSet<Class<?>>();
        for (Class<?> bus : List.of(
                ControllerBus.class,
                CredentialsBus.class,
                MetadataBus.class,
                DispatcherBus.class,
                SchedulerBus.class,
                AgentBus.class)) {
            for (Field address : bus.getFields()) {
                if (address.getGenericType() instanceof ParameterizedType typed)
                    Stream.of(typed.getActualTypeArguments()).forEach(type -> walk(type, seen));
            }
        }
        assertThat(seen)
                .contains(Assignment.class, Confidential.class, Cluster.class)
                .filteredOn(type -> !type.isRecord() && !type.isEnum() && !type.isSealed() && !SCALARS.contains(type))
                .isEmpty();
    }

    private static void walk(Type type, Set<Class<?>> seen) {
        if (type instanceof ParameterizedType generic) {
            walk(generic.getRawType(), seen);
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> walk(argument, seen));
        } else if (type instanceof Class<?> plain && seen.add(plain)) {
            if (plain.isRecord())
                Stream.of(plain.getRecordComponents()).forEach(field -> walk(field.getGenericType(), seen));
            else if (plain.isSealed() && !plain.isEnum())
                Stream.of(plain.getPermittedSubclasses()).forEach(kind -> walk(kind, seen));
        }
    }

    private static Object read(String json) {
        return WireForm.read(json.getBytes(StandardCharsets.UTF_8));
    }
}
