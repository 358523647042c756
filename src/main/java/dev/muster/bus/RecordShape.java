package dev.muster.bus;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a record is taken apart and made again. */
record RecordShape(List<String> names, List<Method> accessors, Constructor<?> constructor) {
    private static final ClassValue<RecordShape> OF_CLASS = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            List<Method> accessors =
                    components.stream().map(RecordComponent::getAccessor).toList();
            accessors.forEach(accessor -> accessor.setAccessible(true));
            try {
                Constructor<?> canonical = type.getDeclaredConstructor(
                        components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
                canonical.setAccessible(true);
                return new RecordShape(
                        components.stream().map(RecordComponent::getName).toList(), accessors, canonical);
            } catch (NoSuchMethodException impossible) {
                throw new IllegalStateException("Every record has a canonical constructor.", impossible);
            }
        }
    };

    static RecordShape of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    /** The value of a field that the message does not have. */
    @Nullable
    Object blank(int field) {
        Method accessor = accessors.get(field);
        Class<?> type = accessor.getReturnType();
        if (type.isPrimitive()) return Array.get(Array.newInstance(type, 1), 0);
        if (accessor.getAnnotatedReturnType().isAnnotationPresent(Nullable.class)) return null;
        if (type == List.class) return List.of();
        if (type == Set.class) return Set.of();
        if (type == Map.class) return Map.of();
        return type == String.class ? "" : null;
    }
}
