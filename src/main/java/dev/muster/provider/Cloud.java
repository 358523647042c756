package dev.muster.provider;

import dev.muster.model.Blueprint;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.model.Stock;
import io.vertx.core.Future;
import java.util.Optional;

/**
 * The machines of one cloud account, reached from one event loop with fixed credentials. It signs in when first called, and again when
 * a session ends.
 *
 * <p>A call that fails with a {@link CloudFault} has changed nothing. Any other failure leaves the outcome unknown, so nothing that makes
 * something is repeated here unless the cloud has refused it. The caller finds duplicates, and removes them.
 */
public interface Cloud {
    /** It is asked at every poll, so what seldom changes should be remembered. */
    Future<Stock> stock();

    /** Fails unless the image and all that the account's spec names can be used. It makes nothing. */
    Future<Void> check(String image, boolean publicAddresses);

    /** All that carry a mark, of any installation, from every page. What is gone for good is left out. An error is never an empty list. */
    Future<Holdings> holdings();

    /** Completes when the cloud has taken the order. The machine may be listed only later, and may then fail. */
    Future<Void> create(Blueprint blueprint);

    /** Brings up a machine that is off, and first gives it whatever its creation could not. */
    Future<Void> start(Machine machine, Blueprint blueprint);

    /** With its ports and disks, whether or not it runs. One that is gone already is no error. */
    Future<Void> delete(Machine machine);

    /** A public address that leads nowhere yet. */
    Future<Void> reserve(MachineMark mark);

    /** The address leads nowhere, and the machine runs and has none. */
    Future<Void> attach(PublicAddress address, Machine machine);

    Future<Void> detach(PublicAddress address);

    /** Whether or not it is attached. One that is gone already is no error. */
    Future<Void> release(PublicAddress address);

    /** The last lines on its console; empty if this cloud keeps none. */
    Future<Optional<String>> console(Machine machine, int lines);

    /** Ends its session and its connections. */
    void close();
}
