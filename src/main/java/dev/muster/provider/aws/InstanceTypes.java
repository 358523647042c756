package dev.muster.provider.aws;

import dev.muster.model.Bytes;
import dev.muster.model.Flavor;
import dev.muster.model.Resources;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The instance types of a region.
 *
 * @param flavors the few that are offered, since each becomes a counter in a cluster's status
 * @param vcpus of every type
 */
record InstanceTypes(List<Flavor> flavors, Map<String, Long> vcpus) {
    private static final int MOST_FLAVORS = 300;
    private static final long MOST_VCPUS = 32;
    /** Burstable, general, compute and memory types with any processor, but without local disks, faster networks or the like. */
    private static final Pattern PLAIN = Pattern.compile("[tmcr][0-9]+[aig]?(-flex)?\\.(?!metal).+");
    /** The families that share the quota for standard instances. */
    private static final Pattern STANDARD = Pattern.compile("(?!dl|hpc|inf|mac|trn)[acdhimrtz].*");

    /** With a zone, the flavors are those that it has. */
    static Future<InstanceTypes> read(Ec2 ec2, @Nullable String zone) {
        Future<Predicate<String>> offered = zone == null ? Future.succeededFuture(type -> true) : offeredIn(ec2, zone);
        return offered.compose(
                test -> ec2.list(new Query("DescribeInstanceTypes").with("MaxResults", 100), "instanceTypeSet")
                        .map(types -> of(types, test)));
    }

    /** The vCPUs that an instance takes of the quota for standard on-demand instances. */
    long charge(Xml instance) {
        String type = Ec2.required(instance, "instanceType");
        if (!STANDARD.matcher(type).matches()
                || Ec2.has(instance, "spot", "instanceLifecycle")
                || Ec2.has(instance, "host", "placement", "tenancy")) return 0;
        return vcpus.getOrDefault(
                type, number(instance, "cpuOptions", "coreCount") * number(instance, "cpuOptions", "threadsPerCore"));
    }

    private static Future<Predicate<String>> offeredIn(Ec2 ec2, String zone) {
        Query query = new Query("DescribeInstanceTypeOfferings")
                .with("LocationType", "availability-zone")
                .where("location", zone)
                .with("MaxResults", 1000);
        return ec2.list(query, "instanceTypeOfferingSet")
                .map(all -> all.stream().map(InstanceTypes::name).collect(Collectors.toSet())::contains);
    }

    private static InstanceTypes of(List<Xml> types, Predicate<String> offered) {
        List<Flavor> flavors = types.stream()
                .filter(type ->
                        PLAIN.matcher(name(type)).matches() && vcpus(type) <= MOST_VCPUS && offered.test(name(type)))
                .sorted(Comparator.comparing((Xml type) -> !isAutomatic(type))
                        .thenComparing(type -> !isCurrent(type))
                        .thenComparing(InstanceTypes::name))
                .limit(MOST_FLAVORS)
                .map(type -> new Flavor(
                        name(type),
                        name(type),
                        Resources.of(1000 * vcpus(type), number(type, "memoryInfo", "sizeInMiB") * Bytes.MIB),
                        isAutomatic(type)))
                .toList();
        return new InstanceTypes(
                flavors,
                types.stream().collect(Collectors.toMap(InstanceTypes::name, InstanceTypes::vcpus, Math::max)));
    }

    private static boolean isAutomatic(Xml type) {
        return isCurrent(type)
                && name(type).matches("[tm].*")
                && Ec2.has(type, "x86_64", "processorInfo", "supportedArchitectures", "item");
    }

    private static boolean isCurrent(Xml type) {
        return type.textAt("currentGeneration").map(Boolean::parseBoolean).orElse(false);
    }

    private static String name(Xml type) {
        return Ec2.required(type, "instanceType");
    }

    private static long vcpus(Xml type) {
        return number(type, "vCpuInfo", "defaultVCpus");
    }

    private static long number(Xml item, String... path) {
        return item.textAt(path).map(Long::parseLong).orElse(0L);
    }
}
