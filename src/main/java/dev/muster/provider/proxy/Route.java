package dev.muster.provider.proxy;

import dev.muster.model.Confidential;
import dev.muster.model.HostPort;
import dev.muster.model.Ref;

/** All that a connection depends on. When any of it changes, the site is dialled and checked anew. */
record Route(Ref cluster, HostPort address, String certificate, Confidential token) {}
