package dev.muster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.format.Codec.Author;
import dev.muster.model.Capacity;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the codec of a type. */
final class Codecs {
    private static final Codec ANY = new ByValue();

    private static final ClassValue<Codec> OF_CLASS = new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
            Codec scalar = ScalarCodec.of(type);
            if (scalar != null) return scalar;
            if (type == Resources.class) return new AsCapacity();
            if (type == Node.class) return new Unread();
            if (type.isRecord()) return new RecordCodec(type);
            if (Map.class.isAssignableFrom(type)) return new MapCodec(ANY);
            if (Collection.class.isAssignableFrom(type)) return new ListCodec(ANY, Set.class.isAssignableFrom(type));
            if (type == Resource.class || type == Object.class) return ANY;
            throw new IllegalArgumentException(type + " has no form in documents");
        }
    };

    private Codecs() {}

    static Codec of(Type type) {
        if (type instanceof Class<?> plain) return OF_CLASS.get(plain);
        if (!(type instanceof ParameterizedType generic)) return ANY;
        Type raw = generic.getRawType();
        Type[] arguments = generic.getActualTypeArguments();
        if (raw == List.class || raw == Set.class) return new ListCodec(of(arguments[0]), raw == Set.class);
        return raw == Map.class ? new MapCodec(of(arguments[1])) : of(raw);
    }

    static <T> @Nullable T read(Node node, Class<T> type, Codec.Author author, Findings findings) {
        return type.cast(of(type).read(node, author, findings));
    }

    /** For a type that only the value tells. Of those, only a resource can be read back, by its kind. */
    private static final class ByValue implements Codec {
        @Override
        public @Nullable Object read(Node node, Author author, Findings findings) {
            Node named = node instanceof Node.Fields fields ? fields.get("kind") : null;
            if (named == null) {
                findings.error(node.place(), "kind", "is required");
                return null;
            }
            Kind kind = (Kind) of(Kind.class).readAt("kind", named, author, findings);
            return kind == null ? null : of(kind.type()).read(node, author, findings);
        }

        @Override
        public void write(Object value, Form form, JsonGenerator out) throws IOException {
            if (value.getClass() == Object.class) throw new IllegalArgumentException("An Object has no fields");
            of(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass())
                    .write(value, form, out);
        }
    }

    /** For a field that has several shapes, which its dialect tells apart. */
    private static final class Unread implements Codec {
        @Override
        public Object read(Node node, Author author, Findings findings) {
            return node;
        }

        @Override
        public void write(Object value, Form form, JsonGenerator out) {
            throw new IllegalArgumentException("A node is only ever read");
        }
    }

    private static final class AsCapacity implements Codec {
        private final Codec capacity = of(Capacity.class);
        private final Recent recent = new Recent(value -> Json.store(Capacity.of((Resources) value)));

        @Override
        public @Nullable Object read(Node node, Author author, Findings findings) {
            return capacity.read(node, author, findings) instanceof Capacity read
                    ? Repeats.share(read.counters())
                    : null;
        }

        @Override
        public void write(Object value, Form form, JsonGenerator out) throws IOException {
            if (((Resources) value).size() > 8) capacity.write(Capacity.of((Resources) value), form, out);
            else recent.write(value, out);
        }

        @Override
        public boolean isBlank(Object value, Form form) {
            return ((Resources) value).size() == 0;
        }
    }
}
