package dev.muster.model;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address as 128 bits. One of IPv4 is held in its mapped form, {@code ::ffff:a.b.c.d}, so both spellings are equal. */
record IpAddress(BigInteger bits) {
    static final int WIDTH = 128;
    static final int IPV4_WIDTH = 32;

    private static final Pattern NUMBER = Pattern.compile("(?i)0x([0-9a-f]{1,32})|(0[0-7]{0,32})|([1-9][0-9]{0,9})");
    private static final Pattern GROUP = Pattern.compile("(?i)[0-9a-f]{1,4}");

    static IpAddress ofIpv4(long number) {
        return new IpAddress(BigInteger.valueOf(0xffff_0000_0000L | (number & 0xffff_ffffL)));
    }

    /** Empty for a name. IPv4 is read as C's {@code inet_aton} does: in one to four parts, each decimal, octal or hexadecimal. */
    static Optional<IpAddress> parse(String text) {
        return text.contains(":") ? ipv6(text) : ipv4(text).map(IpAddress::ofIpv4);
    }

    /** The IPv4 address in the 32 bits that start at this one, counted from the left. */
    IpAddress ipv4At(int bit) {
        return ofIpv4(bits.shiftRight(WIDTH - IPV4_WIDTH - bit).longValue());
    }

    /** As {@link #ipv4At}, where bits 64 to 71 do not count, as in NAT64. */
    IpAddress translatedAt(int bit) {
        BigInteger tail = bits.and(BigInteger.ONE.shiftLeft(56).subtract(BigInteger.ONE));
        return new IpAddress(bits.shiftRight(64).shiftLeft(64).or(tail.shiftLeft(8))).ipv4At(bit);
    }

    private static Optional<Long> ipv4(String text) {
        String[] parts = text.split("\\.", -1);
        if (parts.length > 4) return Optional.empty();
        long address = 0;
        for (int i = 0; i < parts.length; i++) {
            Matcher number = NUMBER.matcher(parts[i]);
            if (!number.matches()) return Optional.empty();
            BigInteger value = number.group(1) != null
                    ? new BigInteger(number.group(1), 16)
                    : new BigInteger(parts[i], number.group(2) != null ? 8 : 10);
            int width = i < parts.length - 1 ? Byte.SIZE : IPV4_WIDTH - Byte.SIZE * i;
            if (value.bitLength() > width) return Optional.empty();
            address = address << width | value.longValue();
        }
        return Optional.of(address);
    }

    private static Optional<IpAddress> ipv6(String text) {
        int last = text.lastIndexOf(':') + 1;
        if (text.indexOf('.', last) >= 0)
            return ipv4(text.substring(last))
                    .flatMap(tail -> ipv6(text.substring(0, last) + "%x:%x".formatted(tail >> 16, tail & 0xffff)));
        String[] halves = text.split("::", -1);
        var groups = new ArrayList<>(groups(halves[0]));
        if (halves.length == 2) {
            List<String> right = groups(halves[1]);
            do groups.add("0");
            while (groups.size() + right.size() < 8);
            groups.addAll(right);
        }
        if (halves.length > 2 || groups.size() != 8 || !groups.stream().allMatch(GROUP.asMatchPredicate()))
            return Optional.empty();
        BigInteger bits = BigInteger.ZERO;
        for (String group : groups) bits = bits.shiftLeft(16).or(new BigInteger(group, 16));
        return Optional.of(new IpAddress(bits));
    }

    private static List<String> groups(String text) {
        return text.isEmpty() ? List.of() : Arrays.asList(text.split(":", -1));
    }
}
