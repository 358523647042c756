package dev.muster.member;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Hosts in network namespaces of their own, on one bridge. The process that makes it must be in such a namespace too. */
final class Lan {
    /** Both are addresses of the process that makes it. A host can be cut off from each on its own. */
    static final String HUB = "10.99.0.1";

    static final String DATABASE = "10.99.0.2";

    /** Frames to this address go nowhere, and nobody is told. */
    private static final String NOBODY = "02:00:00:00:00:ff";

    record Host(String address, long pid) {
        List<String> launcher() {
            return List.of("nsenter", "--target", Long.toString(pid), "--net");
        }

        void ip(String arguments) {
            run(String.join(" ", launcher()) + " ip " + arguments);
        }
    }

    private final List<Runnable> repairs = new ArrayList<>();
    private int hosts;

    Lan() {
        assertThat(run("ip -oneline address"))
                .as("a fresh namespace has no address, not even on loopback")
                .isEmpty();
        run("ip link set lo up");
        run("ip link add lan address 02:00:00:00:00:01 type bridge");
        run("ip address add " + HUB + "/24 dev lan");
        run("ip address add " + DATABASE + "/24 dev lan");
        run("ip link set lan up");
    }

    Host addHost() throws IOException {
        Process holder = new ProcessBuilder("unshare", "--net", "sh", "-c", "echo; exec cat").start();
        assertThat(holder.getInputStream().read()).isEqualTo('\n');
        var host = new Host("10.99.0." + (10 + ++hosts), holder.pid());
        run("ip link add port%d master lan up type veth peer name eth0 netns %d".formatted(hosts, host.pid()));
        host.ip("link set lo up");
        host.ip("address add " + host.address() + "/24 dev eth0");
        host.ip("link set eth0 up");
        return host;
    }

    void cut(Host one, Host other) {
        cut(one, other.address());
        cut(other, one.address());
    }

    void cut(Host host, String from) {
        host.ip("neighbour replace %s lladdr %s dev eth0 nud permanent".formatted(from, NOBODY));
        repairs.add(() -> host.ip("neighbour delete %s dev eth0".formatted(from)));
    }

    void mend() {
        repairs.forEach(Runnable::run);
        repairs.clear();
    }

    static String run(String command) {
        try {
            Process process = new ProcessBuilder(command.split(" ", -1))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(command + ": " + output).isZero();
            return output;
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(command, failure);
        }
    }
}
