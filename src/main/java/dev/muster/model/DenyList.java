package dev.muster.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The ranges of {@code dial.deny}. It judges text alone: it looks up no name, and dials nothing. */
public final class DenyList {
    /** Link-local addresses, and the metadata services outside them: AWS, Google, Oracle (two), Alibaba and Azure. */
    static final String STANDARD = """
            ["169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "fd20:ce::254", "fd00:c1::a9fe:a9fe", "192.0.0.192",
             "100.100.100.200", "168.63.129.16"]""";

    private static final Pattern RANGE = Pattern.compile(
            "((?:(?:0|[1-9][0-9]{0,2})\\.){3}(?:0|[1-9][0-9]{0,2})|[0-9A-Fa-f]*:[0-9A-Fa-f:.]*)(?:/([0-9]{1,3}))?");

    /** IPv4-compatible, IPv4-translated, and the well-known prefix of NAT64. */
    private static final List<Range> ENDING_IN_IPV4 =
            List.of(range("", "::/96"), range("", "::ffff:0:0:0/96"), range("", "64:ff9b::/96"));

    private static final Range LOCAL_NAT64 = range("", "64:ff9b:1::/48");
    private static final Range SIX_TO_FOUR = range("", "2002::/16");
    private static final List<Range> UNSPECIFIED = List.of(range("", "0.0.0.0"), range("", "::"));
    private static final List<IpAddress> LOOPBACK =
            List.of(range("", "127.0.0.1").first(), range("", "::1").first());

    private final List<Range> ranges;

    private record Range(String written, IpAddress first, int length) {
        boolean holds(IpAddress address) {
            return first.bits().xor(address.bits()).bitLength() <= IpAddress.WIDTH - length;
        }
    }

    /** Throws {@link InvalidField}. */
    public DenyList(List<String> written) {
        ranges = IntStream.range(0, written.size())
                .mapToObj(index -> range("deny[" + index + "]", written.get(index)))
                .toList();
    }

    /** The range that holds the address, or one that it leads to. Empty for a name. */
    public Optional<String> match(String host) {
        String bare = host.replaceAll("^\\[|%.*|]$|\\.$", "");
        return IpAddress.parse(bare).stream()
                .flatMap(address -> destinations(address).stream())
                .flatMap(address -> ranges.stream().filter(range -> range.holds(address)))
                .map(Range::written)
                .findFirst();
    }

    /** Where a connection to the address may end, through a translator or the host's own stack. */
    private static List<IpAddress> destinations(IpAddress address) {
        var all = new ArrayList<>(List.of(address));
        if (UNSPECIFIED.stream().anyMatch(range -> range.holds(address))) all.addAll(LOOPBACK);
        else if (!LOOPBACK.contains(address) && ENDING_IN_IPV4.stream().anyMatch(range -> range.holds(address)))
            all.add(address.ipv4At(96));
        if (SIX_TO_FOUR.holds(address)) all.add(address.ipv4At(16));
        if (LOCAL_NAT64.holds(address))
            all.addAll(List.of(
                    address.translatedAt(48), address.translatedAt(56), address.translatedAt(64), address.ipv4At(96)));
        return all;
    }

    private static Range range(String field, String written) {
        Matcher parts = RANGE.matcher(written);
        IpAddress first = (parts.matches() ? IpAddress.parse(parts.group(1)) : Optional.<IpAddress>empty())
                .orElseThrow(() -> new InvalidField(
                        field,
                        "must be an address or a range, such as 10.0.0.0/8 or fc00::/7, was \"" + written + "\""));
        int width = written.contains(":") ? IpAddress.WIDTH : IpAddress.IPV4_WIDTH;
        int length = parts.group(2) == null ? width : Integer.parseInt(parts.group(2));
        Require.that(length <= width, field, "must have at most " + width + " after its slash, was " + length);
        return new Range(written, first, IpAddress.WIDTH - width + length);
    }
}
