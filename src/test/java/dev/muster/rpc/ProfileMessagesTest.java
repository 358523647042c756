package dev.muster.rpc;

import static dev.muster.rpc.Wire.fields;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.ClusterSpec;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.testing.Profiles;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The messages are built from field numbers here, so that a slip in the .proto file shows. */
class ProfileMessagesTest {
    private static final Settings.Providers UNMAPPED = SettingsReader.with().providers();
    private static final ClusterSpec SPEC = Profiles.spec("""
            {"provider": "external", "address": "127.0.0.9", "region": "eu-west", "zones": ["eu-west-1"],
             "location": {"city": "Ghent", "province": "OV", "area": "West", "country": "BE"},
             "operator": "acme", "price": 10, "homeScheduler": "s1", "homeDispatcher": "d1",
             "capacity": {"cpu": 8, "memory": "256Gi", "eips": 3, "flavors": {"1": 5}, "storage": {"ssd": "3000Gi"}}}
            """);
    private static final ByteString INFO = fields(
            1,
            "127.0.0.9",
            2,
            fields(1, "Ghent", 2, "OV", 3, "West", 4, "BE"),
            3,
            fields(1, "eu-west", 2, "eu-west-1"),
            4,
            fields(1, "acme"),
            5,
            fields(1, "1", 2, 5),
            6,
            fields(1, "ssd", 2, 3000),
            7,
            3,
            8,
            8,
            9,
            256,
            10,
            10,
            11,
            "s1",
            12,
            "d1");
    private static final String JSON = """
            {"ClusterNameSpace": "team", "clustername": "ghent", "ClusterStatus": "%s", "clusterspec": {
              "ipaddress": "127.0.0.9", "geolocation": {"city": "Ghent", "province": "OV", "area": "West", "country": "BE"},
              "region": {"region": "eu-west", "availabilityzone": "eu-west-1"}, "operator": {"operator": "acme"},
              "flavors": [{"flavorid": 1, "TotalCapacity": 5}], "storage": [{"typeid": "ssd", "StorageCapacity": 3000}],
              "eipcapacity": 3, "cpucapacity": "8", "memcapacity": 256, "serverprice": 10,
              "homescheduler": "s1", "homedispatcher": "d1"}}""";

    @Test
    void aProfileIsWrittenInTheFieldsOfTheOriginalWithOursAfterThem() {
        var profile = new Profile(new Ref("team", "ghent", "u1"), 7, "fake", SPEC, false);
        assertThat(ProfileMessages.write(profile).toByteString())
                .isEqualTo(fields(
                        1,
                        "team",
                        2,
                        "ghent",
                        3,
                        INFO,
                        4,
                        "Created",
                        100,
                        "fake",
                        101,
                        "u1",
                        102,
                        7,
                        103,
                        Json.store(SPEC)));
        assertThat(ProfileMessages.write(profile.removedAt(8))
                        .toByteString()
                        .startsWith(fields(1, "team", 2, "ghent", 3, INFO, 4, "Deleted")))
                .isTrue();
    }

    @Test
    void ourOwnProfileArrivesWhole() throws Exception {
        ClusterSpec spec = Profiles.spec("""
                {"provider": "aws", "price": 0.04, "zones": ["a", "b"], "capacity": {"cpu": "500m"}, "fake": {"state": "hung"}}""");
        Profile profile = new Profile(new Ref("team", "ghent", "u1"), 7, "fake", spec, true);
        assertThat(read(ProfileMessages.write(profile).toByteString())).isEqualTo(profile);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Created", "UPDATED", "ready", "", "deleted"})
    void aForeignProfileNeedsNoneOfOurFields(String status) throws Exception {
        Profile profile = read(fields(2, "ghent", 3, INFO, 4, status));
        assertThat(profile.cluster().key()).isEqualTo(new Key("default", "ghent"));
        assertThat(profile).isEqualTo(new Profile(profile.cluster(), 0, "external", SPEC, status.equals("deleted")));
    }

    @Test
    void aForeignProfileGetsTheProviderThatExternalIsMappedTo() throws Exception {
        Settings.Providers mapped =
                SettingsReader.with("providers.map.external=fake").providers();
        assertThat(ProfileMessages.read(ClusterProfile.parseFrom(fields(2, "ghent")), mapped)
                        .provider())
                .isEqualTo("fake");
    }

    @Test
    void theOlderFormHasItsProfileAsJson() throws Exception {
        Profile expected = read(fields(1, "team", 2, "ghent", 3, INFO));
        assertThat(read(fields(1, "team", 2, "ghent", 3, JSON.formatted("ready"))))
                .isEqualTo(expected);
        assertThat(read(fields(3, "{\"clusterprofile\": " + JSON.formatted("Deleted") + "}")))
                .isEqualTo(expected.removedAt(0));
        assertThat(read(fields(2, "other", 3, JSON.formatted(""))).cluster().name())
                .isEqualTo("other");
        assertThat(read(fields(2, "bare", 3, "{}")).spec().capacity()).isEqualTo(Resources.NONE);
    }

    @Test
    void aBadProfileNamesItsField() {
        Map.of(
                        fields(1, "team"), "ClusterName",
                        fields(2, "a/b"), "ClusterName",
                        fields(2, "a", 4, "Paused"), "ClusterStatus",
                        fields(2, "a", 3, fields(8, -1)), "CPUCapacity",
                        fields(2, "a", 3, fields(9, Long.MAX_VALUE)), "MemCapacity",
                        fields(2, "a", 3, fields(5, fields(2, 1))), "FlavorID",
                        fields(2, "a", 103, "[1"), "Spec",
                        fields(2, "a", 3, "{\"clusterspec\": "), "Field 3",
                        fields(2, "a", 3, "{\"clusterspec\": {\"cpucapacity\": \"many\"}}"), "Field 3",
                        fields(2, "a", 3, "{\"a\":".repeat(5000)), "Field 3")
                .forEach((message, field) -> assertThatThrownBy(() -> read(message))
                        .isInstanceOfSatisfying(
                                InvalidField.class,
                                invalid -> assertThat(invalid.field()).isEqualTo(field)));
    }

    @Test
    void aDamagedMessageIsReadOrRefusedAndNothingElse() {
        var random = new Random(11);
        List<ByteString> sound = List.of(
                ProfileMessages.write(new Profile(Profiles.ref("a"), 1, "fake", SPEC, false))
                        .toByteString(),
                fields(2, "a", 3, INFO),
                fields(2, "a", 3, JSON.formatted("ready")));
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            byte[] bytes = sound.get(i % 3).toByteArray();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            try {
                read(ByteString.copyFrom(bytes));
            } catch (InvalidField | InvalidProtocolBufferException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 2999);
    }

    private static Profile read(ByteString message) throws InvalidProtocolBufferException {
        return ProfileRequest.parse(message.toByteArray()).profile(UNMAPPED);
    }
}
