package dev.muster.provider.aws;

import dev.muster.model.Bytes;
import dev.muster.model.Resources;
import dev.muster.provider.CloudFault;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A machine's EBS volumes. */
final class Disks {
    /** With the least size of each, in GiB. */
    private static final Map<String, Long> TYPES =
            new TreeMap<>(Map.of("gp2", 1L, "gp3", 1L, "io1", 4L, "io2", 4L, "sc1", 125L, "st1", 125L, "standard", 1L));
    /** Stands for a limit that is not known. Storage that is not reported could not be asked for. */
    private static final long AMPLE = 1024 * 1024 * Bytes.GIB;

    private static final long IOPS_PER_GIB = 50;
    private static final long MOST_IOPS = 3000;

    private Disks() {}

    static Resources room() {
        return Resources.of(
                TYPES.keySet().stream().collect(Collectors.toMap(type -> Resources.STORAGE + type, type -> AMPLE)));
    }

    /** Adds them to a launch. The image's own go with the instance too, whatever the image says. */
    static void map(Query launch, Image image, Map<String, Long> disks) {
        int count = 0;
        for (Map.Entry<String, Long> volume : image.volumes().entrySet())
            mapping(launch, ++count, volume.getKey(), volume.getValue());
        Iterator<String> free = freeDevices(image);
        for (Map.Entry<String, Long> disk : new TreeMap<>(disks).entrySet()) {
            String type = disk.getKey();
            Long least = TYPES.get(type);
            if (least == null)
                throw CloudFault.invalid("EBS has no volume type %s. Ask for one of: %s."
                        .formatted(type, String.join(", ", TYPES.keySet())));
            if (!free.hasNext())
                throw CloudFault.invalid(
                        "Image %s leaves no device for another disk. Ask for fewer.".formatted(image.id()));
            long size = Math.max(least, (disk.getValue() + Bytes.GIB - 1) / Bytes.GIB);
            String ebs = mapping(launch, ++count, free.next(), size);
            launch.with(ebs + "VolumeType", type);
            if (type.startsWith("io")) launch.with(ebs + "Iops", Math.min(MOST_IOPS, size * IOPS_PER_GIB));
        }
    }

    /** Gives the prefix of the volume's fields. */
    private static String mapping(Query launch, int number, String device, long size) {
        String prefix = "BlockDeviceMapping." + number;
        launch.with(prefix + ".DeviceName", device)
                .with(prefix + ".Ebs.DeleteOnTermination", true)
                .with(prefix + ".Ebs.VolumeSize", size);
        return prefix + ".Ebs.";
    }

    /** To EC2, sdf and xvdf are one device. */
    private static Iterator<String> freeDevices(Image image) {
        return IntStream.rangeClosed('f', 'z')
                .mapToObj(Character::toString)
                .filter(letter -> image.devices().stream()
                        .noneMatch(taken -> taken.matches("(/dev/)?(s|xv)d" + letter + "[0-9]*")))
                .map(letter -> "/dev/sd" + letter)
                .iterator();
    }
}
