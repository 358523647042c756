package dev.muster.service.store;

import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code where} clause under construction. Values only ever become parameters. */
final class Conditions {
    private final List<String> terms = new ArrayList<>(List.of("true"));
    private final Tuple parameters = Tuple.tuple();

    /** Without a value there is no condition. */
    Conditions equal(String column, @Nullable String value) {
        return value == null ? this : add(column + " = " + parameter(Columns.text(value)));
    }

    Conditions add(String term) {
        terms.add(term);
        return this;
    }

    /** Gives the placeholder that stands for the value. */
    String parameter(Object value) {
        return "$" + parameters.addValue(value).size();
    }

    String sql() {
        return String.join(" and ", terms);
    }

    Tuple parameters() {
        return parameters;
    }
}
