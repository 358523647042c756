package dev.muster.provider;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;

/** The providers on the class path, by name. */
public final class Providers {
    private final SortedMap<String, Provider> byName = new TreeMap<>();

    public Providers(Iterable<Provider> providers) {
        for (Provider provider : providers) {
            Provider twin = byName.put(provider.name(), provider);
            if (twin != null) {
                throw new IllegalStateException(
                        "Both %s and %s call themselves provider %s. Take one off the class path."
                                .formatted(
                                        twin.getClass().getName(),
                                        provider.getClass().getName(),
                                        provider.name()));
            }
        }
    }

    public static Providers installed() {
        return new Providers(ServiceLoader.load(Provider.class));
    }

    public Optional<Provider> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public List<Provider> all() {
        return List.copyOf(byName.values());
    }
}
