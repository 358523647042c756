package dev.muster.server;

import ch.qos.logback.classic.pattern.ClassicConverter;
import ch.qos.logback.classic.spi.ILoggingEvent;
import dev.muster.bus.RequestId;

/** Writes a log message so that users' text in it can neither forge a line nor steer a terminal. */
public final class PlainMessage extends ClassicConverter {
    @Override
    public String convert(ILoggingEvent event) {
        String id = event.getMDCPropertyMap().get(RequestId.FIELD);
        return (id == null ? "" : "[" + id + "] ") + escape(String.valueOf(event.getFormattedMessage()));
    }

    public static String escape(String text) {
        var plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    plain.append(c == '\n' ? "\\n" : "\\u%04x".formatted((int) c));
                default -> plain.append(c);
            }
        }
        return plain.toString();
    }
}
