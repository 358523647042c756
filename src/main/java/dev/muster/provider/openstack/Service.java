package dev.muster.provider.openstack;

/** The parts of OpenStack that Muster calls. */
enum Service {
    KEYSTONE("Keystone", "/v3", "identity"),
    NOVA("Nova", "/v2.1", "compute"),
    NEUTRON("Neutron", "/v2.0", "network"),
    GLANCE("Glance", "/v2", "image"),
    CINDER("Cinder", "/v3", "volumev3|block-storage");

    private final String title;
    private final String version;
    private final String types;

    Service(String title, String version, String types) {
        this.title = title;
        this.version = version;
        this.types = types;
    }

    boolean hasType(String type) {
        return type.matches(types);
    }

    /** What paths are appended to. Catalogs and users give a URL with its version, or without; Nova's and Cinder's may end in a project. */
    String root(String url) {
        String bare = url.replaceAll("/+$", "");
        if (this != NOVA && this != CINDER) return bare.replaceFirst("(?<!/)/v[0-9.]+$", "") + version;
        return bare.matches(".*[^/]/v[0-9.]+(/[^/]+)?") ? bare : bare + version;
    }

    @Override
    public String toString() {
        return title;
    }
}
