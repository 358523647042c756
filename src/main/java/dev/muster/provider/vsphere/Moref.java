package dev.muster.provider.vsphere;

import dev.muster.model.Machine;
import dev.muster.provider.cloud.Xml;
import java.util.List;

/** A reference to a managed object, such as {@code VirtualMachine vm-42}. */
record Moref(String type, String id) {
    static final String MACHINE = "VirtualMachine";

    static Moref of(Xml element) {
        return new Moref(element.attribute("type").orElse(""), element.text());
    }

    static Moref of(Machine machine) {
        return new Moref(MACHINE, machine.id());
    }

    boolean is(String... types) {
        return List.of(types).contains(type);
    }
}
