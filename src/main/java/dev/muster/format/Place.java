package dev.muster.format;

/** Where something was written. Line and column count from 1, and are 0 where there is no text to point at. */
record Place(String file, int line, int column) {
    static final Place NOWHERE = in("");

    static Place in(String file) {
        return new Place(file, 0, 0);
    }

    /** The place of one character of a text. */
    static Place of(String file, CharSequence text, int offset) {
        int line = 1;
        int lineStart = 0;
        for (int i = 0; i < offset; i++) {
            if (text.charAt(i) == '\n') {
                line++;
                lineStart = i + 1;
            }
        }
        return new Place(file, line, offset - lineStart + 1);
    }

    @Override
    public String toString() {
        String position = line == 0 ? "" : "line " + line + ", column " + column;
        return Wording.clipped(file, 200) + (file.isEmpty() || position.isEmpty() ? "" : ", ") + position;
    }
}
