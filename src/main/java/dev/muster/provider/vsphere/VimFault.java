package dev.muster.provider.vsphere;

import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A fault as vCenter names it, from a reply, a task or a property. */
final class VimFault extends RuntimeException {
    static final String NOT_AUTHENTICATED = "NotAuthenticated";
    static final String NOT_FOUND = "ManagedObjectNotFound";

    private static final long serialVersionUID = 1;
    // Only a fault's own type is sent, without its ancestors, so families are known by their names.
    private static final Pattern DENIED = Pattern.compile(
            "InvalidLogin|NoPermission|NotAuthenticated|PasswordExpired|RestrictedVersion|SecurityError");
    private static final Pattern FULL = Pattern.compile("Insufficient.*|NotEnough.*|NoDiskSpace|NoCompatible.*Host"
            + "|NoActiveHostInCluster|GenericDrsFault|NumVirtualCpusExceedsLimit|VmLimitLicense");
    private static final Pattern BUSY = Pattern.compile(
            ".*TaskInProgress|ConcurrentAccess|Invalid(Power|Host|HostConnection)?State"
                    + "|ResourceInUse|FileLocked|RequestCanceled|Timedout|HostCommunication|HostNot(Connected|Reachable)|MethodDisabled");
    private static final Pattern UNCERTAIN =
            Pattern.compile("|SystemError|RuntimeFault|DatabaseError|Timedout|HostCommunication|HostNotReachable");

    private final String type;
    private final boolean uncertain;

    private VimFault(String type, String words, Optional<Xml> detail, boolean uncertain) {
        super(describe(type, words, detail), null, false, false);
        this.type = type;
        this.uncertain = uncertain;
    }

    /** From a SOAP Fault. */
    static VimFault thrown(Xml fault) {
        Optional<Xml> detail =
                fault.first("detail").flatMap(all -> all.children().stream().findFirst());
        String type = detail.map(
                        found -> found.attribute("type").orElse(found.name().replaceFirst("Fault$", "")))
                .orElse("");
        return new VimFault(
                type,
                fault.textAt("faultstring").orElse(""),
                detail,
                UNCERTAIN.matcher(type).matches());
    }

    /** From a LocalizedMethodFault. */
    static VimFault reported(Xml localized) {
        Optional<Xml> detail = localized.first("fault");
        String type = detail.flatMap(found -> found.attribute("type")).orElse("");
        return new VimFault(type, localized.textAt("localizedMessage").orElse(""), detail, false);
    }

    static boolean is(Throwable cause, String... types) {
        return cause instanceof VimFault fault && List.of(types).contains(fault.type);
    }

    /** A refusal becomes a {@link CloudFault}. A call that broke off inside vCenter does not, since it may have had effects. */
    static <T> Future<T> translate(Throwable cause) {
        return Future.failedFuture(
                cause instanceof VimFault fault && !fault.uncertain
                        ? new CloudFault(fault.sort(), String.valueOf(fault.getMessage()))
                        : cause);
    }

    private CloudFault.Sort sort() {
        if (DENIED.matcher(type).matches()) return CloudFault.Sort.DENIED;
        if (FULL.matcher(type).matches()) return CloudFault.Sort.FULL;
        return BUSY.matcher(type).matches() ? CloudFault.Sort.BUSY : CloudFault.Sort.INVALID;
    }

    private static String describe(String type, String words, Optional<Xml> detail) {
        var text = new StringJoiner(" ")
                .add("vCenter reports " + (type.isEmpty() ? "a fault" : type)
                        + (words.isBlank() ? "." : ": " + words.strip()));
        detail.ifPresent(fault -> {
            fault.all("faultMessage", "message").forEach(message -> text.add(message.text()));
            if (type.equals("NoPermission"))
                fault.textAt("privilegeId")
                        .ifPresent(privilege -> text.add("Give the user the privilege %s on %s."
                                .formatted(privilege, fault.textAt("object").orElse("the datacenter"))));
        });
        if (type.equals("InvalidLogin")) text.add("Check the username and password in the ProviderConfig.");
        return text.toString();
    }
}
