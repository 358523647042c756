package dev.muster.provider.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Blueprint;
import dev.muster.model.Confidential;
import dev.muster.model.MachineMark;
import dev.muster.provider.cloud.Gzip;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;

/** What Muster keeps in a machine's advanced settings: its mark, and what cloud-init's VMware datasource reads. */
final class ExtraConfig {
    static final String PATH = "config.extraConfig";

    private static final String MARK = "muster.mark";
    /** The instance UUID of the machine that was fitted out. A copy of it inherits the mark, but has another UUID. */
    private static final String SEAL = "muster.seal";

    private ExtraConfig() {}

    /** Every key is set or removed, since a template may have been made from a machine that had them. */
    static Markup forClone(Blueprint blueprint) {
        Confidential userData = blueprint.userData();
        // "redact" has the guest erase the user data, which anybody who can see the machine could read.
        String metadata = new JsonObject()
                .put("instance-id", blueprint.mark().uid())
                .put("local-hostname", blueprint.name())
                .put("redact", List.of("userdata"))
                .encode();
        return Markup.each(
                List.of(
                        Markup.option(MARK, blueprint.mark().text()),
                        Markup.option(SEAL, ""),
                        Markup.option("guestinfo.metadata", packed(metadata)),
                        Markup.option("guestinfo.metadata.encoding", "gzip+base64"),
                        Markup.option("guestinfo.userdata", userData == null ? "" : packed(userData.text())),
                        Markup.option("guestinfo.userdata.encoding", userData == null ? "" : "gzip+base64")),
                option -> option);
    }

    static Markup seal(Entity vm) {
        return Markup.option(SEAL, vm.text(Vm.INSTANCE_UUID));
    }

    static boolean isSealed(Entity vm) {
        return value(vm, SEAL).isPresent();
    }

    /** Empty for somebody's copy of a machine of Muster's, which would else be deleted as a duplicate. */
    static Optional<MachineMark> markOf(Entity vm) {
        if (value(vm, SEAL).filter(seal -> !vm.is(Vm.INSTANCE_UUID, seal)).isPresent()) return Optional.empty();
        return value(vm, MARK).flatMap(MachineMark::parse);
    }

    private static Optional<String> value(Entity vm, String key) {
        return vm.items(PATH).stream()
                .filter(option -> option.textAt("key").equals(Optional.of(key)))
                .flatMap(option -> option.textAt("value").stream())
                .findFirst();
    }

    private static String packed(String text) {
        return Gzip.base64(text.getBytes(UTF_8));
    }
}
