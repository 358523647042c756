package dev.muster.server;

import ch.qos.logback.classic.pattern.ThrowableProxyConverter;
import ch.qos.logback.classic.spi.ILoggingEvent;
import java.util.stream.Collectors;

/** Writes a stack trace, whose messages may hold users' text too, with every line indented and escaped. */
public final class PlainTrace extends ThrowableProxyConverter {
    @Override
    public String convert(ILoggingEvent event) {
        return super.convert(event)
                .lines()
                .map(line -> "    " + PlainMessage.escape(line.replace("\t", "  ")) + "\n")
                .collect(Collectors.joining());
    }
}
