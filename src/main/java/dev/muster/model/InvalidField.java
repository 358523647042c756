package dev.muster.model;

/** Thrown by a record's constructor. The message reads on from the field's name: "must be 0 or more, was -1". */
public final class InvalidField extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String field;

    /** The field is a path from the record, such as {@code ports[1].name}; it is empty for the record as a whole. */
    public InvalidField(String field, String message) {
        super(message);
        this.field = field;
    }

    public String field() {
        return field;
    }
}
