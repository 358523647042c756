package dev.muster.core.fleet;

import dev.muster.model.Token;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The tokens, by name and by when they expire. */
public final class TokenIndex {
    private final Map<String, Token> byName = new HashMap<>();
    private final NavigableSet<Token> expiring =
            new TreeSet<>(Comparator.comparing(TokenIndex::endOf).thenComparing(Token::key));

    public Optional<Token> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Those that are still active, though their time has come. */
    public List<Token> dueAt(Instant now) {
        return expiring.stream().takeWhile(token -> !endOf(token).isAfter(now)).toList();
    }

    Collection<Token> all() {
        return byName.values();
    }

    @Nullable
    Token put(Token token) {
        Token before = remove(token);
        byName.put(token.metadata().name(), token);
        if (willExpire(token)) expiring.add(token);
        return before;
    }

    @Nullable
    Token remove(Token token) {
        Token before = byName.remove(token.metadata().name());
        if (before != null && willExpire(before)) expiring.remove(before);
        return before;
    }

    private static boolean willExpire(Token token) {
        return token.phase() == Token.Phase.ACTIVE && token.status().expiresAt() != null;
    }

    private static Instant endOf(Token token) {
        return Objects.requireNonNull(token.status().expiresAt());
    }
}
