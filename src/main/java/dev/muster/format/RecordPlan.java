package dev.muster.format;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.muster.model.AlwaysShown;
import dev.muster.model.Confidential;
import dev.muster.model.Default;
import dev.muster.model.Derived;
import dev.muster.model.Metadata;
import dev.muster.model.Withheld;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What reflection says about one record, worked out once. */
final class RecordPlan {
    /**
     * One field of the record's documents.
     *
     * @param fallback its value when it is left out
     * @param blankIsRestored whether an empty mapping or list need not be written
     * @param falseIsRestored whether it is a boolean that is false unless it is written
     */
    record Field(
            String name,
            SerializedString label,
            Codec codec,
            Function<Object, @Nullable Object> getter,
            boolean required,
            @Nullable Object fallback,
            boolean blankIsRestored,
            boolean falseIsRestored,
            boolean confidential) {

        @Nullable
        Object of(Object record) {
            return getter.apply(record);
        }
    }

    private final List<Field> components;
    private final List<Field> shown;
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private final MethodHandle constructor;

    RecordPlan(Class<?> type) {
        RecordComponent[] parts = type.getRecordComponents();
        components = Arrays.stream(parts).map(RecordPlan::component).toList();
        Stream<Field> derived = Arrays.stream(type.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Derived.class))
                .sorted(Comparator.comparing((Method method) -> method.getReturnType() == List.class)
                        .thenComparing(Method::getName))
                .map(RecordPlan::derived);
        Stream<Field> open = IntStream.range(0, parts.length)
                .filter(i -> !parts[i].isAnnotationPresent(Withheld.class))
                .mapToObj(components::get);
        shown = Stream.concat(derived, open).toList();
        for (int i = 0; i < parts.length; i++) positions.put(components.get(i).name(), i);
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(
                    Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asFixedArity()
                    .asSpreader(Object[].class, parts.length)
                    .asType(MethodType.methodType(Object.class, Object[].class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    List<Field> components() {
        return components;
    }

    /** The fields that are written. Derived ones sum up the rest, so they come first. */
    List<Field> fields(Codec.Form form) {
        return form == Codec.Form.PUBLIC ? shown : components;
    }

    Set<String> names() {
        return positions.keySet();
    }

    /** The position of a component, or -1. */
    int position(String name) {
        return positions.getOrDefault(name, -1);
    }

    /** Throws what the record's constructor throws. */
    Object construct(@Nullable Object[] values) {
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static Field component(RecordComponent part) {
        Written renamed = part.getAnnotation(Written.class);
        String name = renamed == null ? part.getName() : renamed.value();
        boolean unique = part.getDeclaringRecord() == Metadata.class && (name.equals("name") || name.equals("uid"));
        Codec codec = unique ? ScalarCodec.UNIQUE_TEXT : Codecs.of(part.getGenericType());
        boolean nullable = part.getAnnotatedType().isAnnotationPresent(Nullable.class);
        Default written = part.getAnnotation(Default.class);
        Object fallback = written != null ? parse(written.value(), codec) : nullable ? null : natural(part.getType());
        return new Field(
                name,
                new SerializedString(name),
                codec,
                getter(part.getAccessor()),
                fallback == null && !nullable,
                fallback,
                fallback != null
                        && codec.isBlank(fallback, Codec.Form.STORED)
                        && !part.isAnnotationPresent(AlwaysShown.class),
                written == null && Boolean.FALSE.equals(fallback),
                part.getGenericType().getTypeName().contains(Confidential.class.getName()));
    }

    private static Field derived(Method method) {
        String name = method.getName();
        return new Field(
                name,
                new SerializedString(name),
                Codecs.of(method.getGenericReturnType()),
                getter(method),
                false,
                null,
                true,
                false,
                false);
    }

    private static @Nullable Object natural(Class<?> type) {
        if (type == List.class) return List.of();
        if (type == Set.class) return Set.of();
        if (type == Map.class) return Map.of();
        return type == boolean.class ? Boolean.FALSE : null;
    }

    private static Object parse(String written, Codec codec) {
        var findings = new Findings();
        Node node =
                codec instanceof ScalarCodec ? new Node.Text(written, false, Place.NOWHERE) : JsonTree.trusted(written);
        Object value = codec.read(node, Codec.Author.USER, findings);
        if (value == null)
            throw new IllegalStateException(
                    "Bad @Default: " + findings.problem().detail());
        return value;
    }

    /** As a method reference would be, which is called several times faster than a handle that is no constant. */
    @SuppressWarnings("unchecked")
    private static Function<Object, @Nullable Object> getter(Method method) {
        try {
            MethodHandles.Lookup lookup =
                    MethodHandles.privateLookupIn(method.getDeclaringClass(), MethodHandles.lookup());
            MethodHandle handle = lookup.unreflect(method);
            return (Function<Object, @Nullable Object>) LambdaMetafactory.metafactory(
                            lookup,
                            "apply",
                            MethodType.methodType(Function.class),
                            MethodType.genericMethodType(1),
                            handle,
                            handle.type().wrap())
                    .getTarget()
                    .invoke();
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) throw error;
        return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
    }
}
