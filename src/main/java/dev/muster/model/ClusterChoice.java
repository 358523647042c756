package dev.muster.model;

/**
 * Some clusters, as in {@code region=eu-west}.
 *
 * @param value one, or several with commas between them
 */
public record ClusterChoice(FailureDomain domain, String value) {
    private static final String LABEL = "label=";

    /** It takes {@code label=KEY=VALUE} for {@code label:KEY=VALUE}. */
    public static ClusterChoice parse(String field, String text) {
        String[] parts =
                (text.startsWith(LABEL) ? Placement.BY_LABEL + text.substring(LABEL.length()) : text).split("=", 2);
        if (parts.length < 2)
            throw new InvalidField(
                    field, "must be like region=eu-west, cluster=NAME or label:KEY=VALUE; was " + Require.quoted(text));
        try {
            return new ClusterChoice(new FailureDomain(parts[0]), parts[1]);
        } catch (InvalidField unknown) {
            throw new InvalidField(field, "has a key that " + unknown.getMessage());
        }
    }

    @Override
    public String toString() {
        return domain.by() + "=" + value;
    }
}
