package dev.muster.format;

/** Where something was written. Line and column count from 1, and are 0 where there is no text to point at. */
record Place(String file, int line, int column) {
    static final Place NOWHERE = in("");

    static Place in(String file) {
        return new Place(file, 0, 0);
    }

    @Override
    public String toString() {
        String position = line == 0 ? "" : "line " + line + ", column " + column;
        return Wording.clipped(file, 200) + (file.isEmpty() || position.isEmpty() ? "" : ", ") + position;
    }
}
