package dev.muster.provider.aws;

import dev.muster.model.Resources;
import dev.muster.provider.cloud.Remembered;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** An account's limits and identity. Muster works without them, so a refusal means unknown, and other failures keep what was known. */
final class Account {
    private static final Duration FRESH = Duration.ofMinutes(5);
    /** A network may let EC2 through and drop the rest, which must not make the cloud look silent. */
    private static final long PATIENCE_SECONDS = 5;
    /** Running On-Demand Standard (A, C, D, H, I, M, R, T, Z) instances, in vCPUs. */
    private static final String VCPU_QUOTA = "{\"ServiceCode\": \"ec2\", \"QuotaCode\": \"L-1216C47A\"}";

    private final SignedHttp http;
    private final Ec2 ec2;
    private final String region;
    private final Remembered<Facts> facts;
    private Facts last = new Facts(Optional.empty(), Optional.empty(), Optional.empty());

    record Facts(Optional<Long> vcpus, Optional<Long> elasticIps, Optional<String> identity) {
        Resources limits() {
            var limits = new HashMap<String, Long>();
            vcpus.ifPresent(count -> limits.put(Resources.CPU, 1000 * count));
            elasticIps.ifPresent(count -> limits.put(Resources.EIPS, count));
            return Resources.of(limits);
        }
    }

    Account(SignedHttp http, Ec2 ec2, InstantSource clock, String region) {
        this.http = http;
        this.ec2 = ec2;
        this.region = region;
        facts = new Remembered<>(clock, this::learn, any -> FRESH);
    }

    Future<Facts> facts() {
        return facts.get();
    }

    private Future<Facts> learn() {
        Future<Optional<Long>> vcpus = orElse(vcpus(), last.vcpus());
        Future<Optional<Long>> elasticIps = orElse(elasticIps(), last.elasticIps());
        Future<Optional<String>> identity = last.identity().isPresent()
                ? Future.succeededFuture(last.identity())
                : orElse(identity(), last.identity());
        return Future.all(vcpus, elasticIps, identity)
                .map(all -> new Facts(vcpus.result(), elasticIps.result(), identity.result()))
                .onSuccess(learnt -> last = learnt);
    }

    private Future<Optional<Long>> vcpus() {
        var headers = Map.of(
                "Content-Type", "application/x-amz-json-1.1", "X-Amz-Target", "ServiceQuotasV20190624.GetServiceQuota");
        return http.post("servicequotas", headers, VCPU_QUOTA).map(reply -> {
            if (reply.status() == 403
                    || reply.body().toString().matches("(?s).*(AccessDenied|NoSuchResource)Exception.*"))
                return Optional.empty();
            if (!reply.isSuccess()) return last.vcpus();
            return Optional.ofNullable(reply.body().toJsonObject().getJsonObject("Quota"))
                    .map(quota -> quota.getLong("Value"))
                    .filter(count -> count >= 0);
        });
    }

    /** The limit for VPCs is the one that applies. The other was EC2-Classic's, and stands in where it is the only one. */
    private Future<Optional<Long>> elasticIps() {
        return ec2.ask(new Query("DescribeAccountAttributes"))
                .map(answer -> answer.is("UnauthorizedOperation")
                        ? Optional.empty()
                        : attribute(answer.result(), "vpc-max-elastic-ips")
                                .or(() -> attribute(answer.body(), "max-elastic-ips")));
    }

    private Future<Optional<String>> identity() {
        return http.post("sts", new Query("GetCallerIdentity", "2011-06-15"))
                .map(reply -> Xml.parse(reply.body())
                        .flatMap(body -> body.textAt("GetCallerIdentityResult", "Account"))
                        .filter(account -> account.matches("[0-9]{12}"))
                        .map(account -> "aws:" + account + ":" + region));
    }

    private static Optional<Long> attribute(Xml attributes, String name) {
        return attributes.all("accountAttributeSet", "item").stream()
                .filter(attribute -> Ec2.has(attribute, name, "attributeName"))
                .findFirst()
                .flatMap(attribute -> attribute.textAt("attributeValueSet", "item", "attributeValue"))
                .map(Long::parseUnsignedLong);
    }

    private static <T> Future<Optional<T>> orElse(Future<Optional<T>> question, Optional<T> known) {
        return question.timeout(PATIENCE_SECONDS, TimeUnit.SECONDS).otherwise(known);
    }
}
