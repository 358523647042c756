package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.format.Json;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.ProviderConfig;
import org.junit.jupiter.api.Test;

class CredentialsTest {
    private static final Key KEY = World.key("sites");

    private final World world = new World();

    @Test
    void secretsThatAreLeftOutKeepTheirValuesAndAreNeverShown() {
        put("proxy: {token: hunter2}");
        assertThat(put("proxy: {}").effect()).isEqualTo(Reply.Effect.UNCHANGED);
        Reply changed = put("description: ours, proxy: {}");

        assertThat(stored().spec().proxy().token().text()).isEqualTo("hunter2");
        assertThat(Json.show(changed) + Json.store(changed) + changed + world.database.events)
                .contains("proxy.token")
                .doesNotContain("hunter2");
    }

    @Test
    void aTokenGoesWhenAnotherWayToSignInIsNamed() {
        put("kubernetes: {token: old}");
        put("kubernetes: {exec: {command: login, env: {KEY: value}}}");
        put("kubernetes: {exec: {command: login2}}");

        assertThat(stored().status().secrets()).containsExactly("kubernetes.exec.env.KEY");
    }

    @Test
    void oneThatAClusterNamesMustExistAndCannotBeDeleted() {
        var cluster = World.put(Kind.CLUSTER, "east", "provider: fake, providerConfig: sites");
        assertThat(world.refused(cluster).detail()).contains("spec.providerConfig", "there is no sites");
        put("proxy: {token: a}");
        world.accepted(cluster);

        assertThat(world.refused(new Command.Delete(Kind.PROVIDER_CONFIG, KEY, true))
                        .detail())
                .contains("in use by 1 cluster: east");
        world.cluster("east", "").accepted(new Command.Delete(Kind.PROVIDER_CONFIG, KEY, false));
        assertThat(world.database.all(ProviderConfig.class)).isEmpty();
    }

    private Reply put(String spec) {
        return world.accepted(World.put(Kind.PROVIDER_CONFIG, KEY.name(), spec));
    }

    private ProviderConfig stored() {
        return world.database.find(ProviderConfig.class, KEY).orElseThrow();
    }
}
