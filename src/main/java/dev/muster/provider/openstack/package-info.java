/** Machines on OpenStack. Start reading at {@link OpenStackProvider}. */
@NullMarked
package dev.muster.provider.openstack;

import org.jspecify.annotations.NullMarked;
