package dev.muster.provider.kubernetes.objects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Berth;
import dev.muster.model.Key;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Mount;
import dev.muster.model.Ref;
import org.junit.jupiter.api.Test;

/** The guests of a cluster all share one Kubernetes namespace. */
class NamesTest {
    @Test
    void namesakesFromTwoNamespacesGetObjectsAndClaimsOfTheirOwn() {
        var manifests = new Manifests("ours", new Ref("platform", "east", "c1"), KubernetesSpec.DEFAULT);
        var data = new Mount("data", "data", null);
        var shop = new Claims("ours", new Key("shop", "db-0"));
        var blog = new Claims("ours", new Key("blog", "db-0"));

        assertThat(manifests.nameOf(new Berth(new Ref("shop", "db-0", "u1"), null)))
                .isNotEqualTo(manifests.nameOf(new Berth(new Ref("blog", "db-0", "u2"), null)));
        assertThat(shop.nameOf(data)).isNotEqualTo(blog.nameOf(data));
        assertThat(shop.selector()).isNotEqualTo(blog.selector());
    }
}
