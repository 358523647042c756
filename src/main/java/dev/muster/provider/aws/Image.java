package dev.muster.provider.aws;

import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An AMI that can be launched.
 *
 * @param devices the names of all that it maps
 * @param volumes the GiB of those that are EBS volumes
 */
record Image(String id, List<String> devices, Map<String, Long> volumes) {
    private static final Pattern OWNED = Pattern.compile("([0-9]{12})/(.+)");

    /**
     * Takes an id, a name, or {@code ACCOUNT/NAME}. Anybody can publish an image under any name, so a bare name is looked for only among
     * the account's own and Amazon's.
     */
    static Future<Image> find(Ec2 ec2, String named) {
        var query = new Query("DescribeImages").with("IncludeDeprecated", true);
        Matcher owned = OWNED.matcher(named);
        if (named.matches("ami-[0-9a-f]{8,17}")) query.with("ImageId.1", named);
        else if (owned.matches()) query.with("Owner.1", owned.group(1)).where("name", owned.group(2));
        else query.withEach("Owner", List.of("self", "amazon")).where("name", named);
        return ec2.list(query, "imagesSet").map(found -> pick(named, found));
    }

    private static Image pick(String named, List<Xml> found) {
        if (found.isEmpty())
            throw CloudFault.invalid(
                    "The region has no image %s. Give an AMI's id, the name of one of your own or Amazon's, or ACCOUNT/NAME."
                            .formatted(named));
        if (found.size() > 1)
            throw CloudFault.invalid("%d images are named %s. Give an AMI's id.".formatted(found.size(), named));
        Xml image = found.get(0);
        String state = Ec2.required(image, "imageState");
        if (!state.equals("available"))
            throw CloudFault.invalid("Image %s is %s. Give one that is available.".formatted(named, state));
        List<Xml> mapped = image.all("blockDeviceMapping", "item");
        var volumes = new TreeMap<String, Long>();
        for (Xml device : mapped)
            device.textAt("ebs", "volumeSize").ifPresent(size -> volumes.put(name(device), Long.parseLong(size)));
        return new Image(
                Ec2.required(image, "imageId"), mapped.stream().map(Image::name).toList(), volumes);
    }

    private static String name(Xml device) {
        return Ec2.required(device, "deviceName");
    }
}
