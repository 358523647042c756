package dev.muster.provider.aws;

import static dev.muster.provider.aws.ScriptedAws.SECRET;
import static dev.muster.provider.aws.ScriptedAws.blueprint;
import static dev.muster.provider.aws.ScriptedAws.error;
import static dev.muster.provider.aws.ScriptedAws.instance;
import static dev.muster.provider.aws.ScriptedAws.marked;
import static dev.muster.provider.aws.ScriptedAws.result;
import static dev.muster.provider.aws.ScriptedAws.set;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.CloudLogins;
import dev.muster.model.Machine;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class Ec2Test {
    @AutoClose
    private final ScriptedAws aws = new ScriptedAws();

    @Test
    void theSignatureCoversWhatArrives() throws Exception {
        aws.open("{}", "session/token\n");
        aws.ask(Cloud::holdings);

        ScriptedAws.Call call = aws.calls("DescribeInstances").get(0);
        Matcher parts = Pattern.compile(
                        "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/(.+), SignedHeaders=(.+), Signature=(.+)")
                .matcher(call.headers().get("Authorization"));
        assertThat(parts.matches()).isTrue();
        assertThat(parts.group(1)).endsWith("/eu-west-1/ec2/aws4_request");
        List<String> names = List.of(parts.group(2).split(";"));
        assertThat(names).contains("host", "x-amz-security-token");
        assertThat(call.headers().get("X-Amz-Security-Token")).isEqualTo("session/token");
        String headers = names.stream()
                .map(name -> name + ":" + String.join(",", call.headers().getAll(name)) + "\n")
                .collect(Collectors.joining());
        String request = String.join("\n", "POST", call.path(), "", headers, parts.group(2), sha256(call.body()));
        byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
        for (String step : parts.group(1).split("/", -1)) key = hmac(key, step);
        String signed = String.join(
                "\n", "AWS4-HMAC-SHA256", call.headers().get("X-Amz-Date"), parts.group(1), sha256(request));
        assertThat(parts.group(3)).isEqualTo(HexFormat.of().formatHex(hmac(key, signed)));
    }

    @Test
    void errorsAreSortedByTheirCodeBeforeTheirStatus() {
        for (String row : List.of(
                "503 RequestLimitExceeded BUSY",
                "400 InvalidInstanceID.NotFound BUSY",
                "400 IncorrectInstanceState BUSY",
                "400 VcpuLimitExceeded FULL",
                "400 AddressLimitExceeded FULL",
                "500 InsufficientInstanceCapacity FULL",
                "400 InsufficientFreeAddressesInSubnet FULL",
                "401 AuthFailure DENIED",
                "400 RequestExpired DENIED",
                "403 UnauthorizedOperation DENIED",
                "400 InvalidKeyPair.NotFound INVALID",
                "400 Unsupported INVALID",
                "500 InternalError UNKNOWN",
                "503 Unavailable UNKNOWN")) {
            String[] cells = row.split(" ", -1);
            aws.refuses("RunInstances", Integer.parseInt(cells[0]), cells[1]);
            assertThat(aws.failure(cloud -> cloud.create(blueprint(0))))
                    .isEqualTo("%s: EC2 answers RunInstances with %s: Its own words.", cells[2], cells[1]);
        }
    }

    @Test
    void aMessageHoldsNoTokenAndNoEncodedDetail() {
        aws.open("{}", "session/token");
        aws.on(
                "DescribeInstances",
                call -> error(
                        403,
                        "SignatureDoesNotMatch",
                        "token:session/token. Encoded authorization failure message: AbC"));

        assertThat(aws.failure(Cloud::holdings)).endsWith("token:(hidden).");
    }

    @Test
    void aTokenThatNoHeaderCanHoldIsRefusedUnseen() {
        assertThatThrownBy(() -> aws.open("{}", "two\nlines"))
                .isInstanceOf(CloudFault.class)
                .hasMessageContaining("aws.sessionToken")
                .hasMessageNotContaining("lines");
    }

    @Test
    void aStrangeReplyIsNoEmptyList() {
        aws.on("DescribeInstances", call -> new ScriptedAws.Reply(200, "<html>Sign in</html>"));
        assertThat(aws.failure(Cloud::holdings)).startsWith("UNKNOWN").contains("is not EC2's");

        aws.accepts("DescribeInstances");
        assertThat(aws.failure(Cloud::holdings)).startsWith("UNKNOWN").contains("has no reservationSet");
    }

    @Test
    void everyPageIsReadOrNoneCounts() {
        aws.on("DescribeInstances", call -> switch (call.fields().getOrDefault("NextToken", "")) {
            case "" ->
                result(
                        call,
                        set("reservationSet", set("instancesSet", instance("i-1", "running", marked())))
                                + "<nextToken>a+/=</nextToken>");
            case "a+/=" -> result(call, set("reservationSet") + "<nextToken>b</nextToken>");
            default -> result(call, set("reservationSet", set("instancesSet", instance("i-2", "running", marked()))));
        });
        assertThat(aws.ask(Cloud::holdings).machines()).extracting(Machine::id).containsExactly("i-1", "i-2");

        aws.on(
                "DescribeInstances",
                call -> call.fields().containsKey("NextToken")
                        ? error(503, "RequestLimitExceeded", "Slow down.")
                        : result(call, set("reservationSet") + "<nextToken>b</nextToken>"));
        assertThat(aws.failure(Cloud::holdings)).startsWith("BUSY");
    }

    @Test
    void eachServiceHasItsRegionsHost() {
        assertThat(SignedHttp.url(login("eu-west-1"), "ec2")).hasToString("https://ec2.eu-west-1.amazonaws.com/");
        assertThat(SignedHttp.url(login("cn-north-1"), "sts")).hasToString("https://sts.cn-north-1.amazonaws.com.cn/");
    }

    private static CloudLogins.Aws login(String region) {
        return new CloudLogins.Aws(region, "id", null, null, null, null);
    }

    private static String sha256(String text) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(text.getBytes(UTF_8));
    }
}
