/** Machines on vSphere. Start reading at {@link VsphereProvider}. */
@NullMarked
package dev.muster.provider.vsphere;

import org.jspecify.annotations.NullMarked;
