package dev.muster.service.rest;

import static dev.muster.service.rest.ClientSteps.MARKED;
import static dev.muster.service.rest.ClientSteps.exercise;
import static dev.muster.service.rest.ClientSteps.named;
import static dev.muster.service.rest.ClientSteps.process;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.muster.client.ApiClient;
import dev.muster.client.ApiException;
import dev.muster.client.api.ApplicationsApi;
import dev.muster.client.api.ClustersApi;
import dev.muster.client.api.ComponentsApi;
import dev.muster.client.api.GroupsApi;
import dev.muster.client.api.InstancesApi;
import dev.muster.client.api.NamespacesApi;
import dev.muster.client.api.ProviderConfigsApi;
import dev.muster.client.api.SchedulersApi;
import dev.muster.client.api.SecretsApi;
import dev.muster.client.api.TokensApi;
import dev.muster.client.api.VolumesApi;
import dev.muster.client.api.WorkloadsApi;
import dev.muster.client.model.Application;
import dev.muster.client.model.ApplicationSpec;
import dev.muster.client.model.Cluster;
import dev.muster.client.model.Component;
import dev.muster.client.model.ComponentSpec;
import dev.muster.client.model.ComponentUse;
import dev.muster.client.model.Credentials;
import dev.muster.client.model.CustomCredentials;
import dev.muster.client.model.Group;
import dev.muster.client.model.GroupSpec;
import dev.muster.client.model.Instance;
import dev.muster.client.model.Mount;
import dev.muster.client.model.Namespace;
import dev.muster.client.model.NamespaceSpec;
import dev.muster.client.model.PartPhase;
import dev.muster.client.model.ProviderConfig;
import dev.muster.client.model.Quota;
import dev.muster.client.model.Scheduler;
import dev.muster.client.model.SchedulerSpec;
import dev.muster.client.model.Secret;
import dev.muster.client.model.SecretSpec;
import dev.muster.client.model.Token;
import dev.muster.client.model.TokenRole;
import dev.muster.client.model.TokenSpec;
import dev.muster.client.model.Volume;
import dev.muster.client.model.Workload;
import dev.muster.model.Kind;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes each kind through its life with the generated Java client. A new kind does not compile until it is here. */
@Tag("backends")
class JavaClientIT {

    @RegisterExtension
    final SharedServer server = new SharedServer();

    private Witness witness;
    private ApiClient client;
    private ClientSteps steps;
    private String namespace;
    private String name = "from-java";

    @ParameterizedTest
    @EnumSource
    void drives(Kind kind) throws Throwable {
        try (var opened = new Witness(server.process().url())) {
            witness = opened;
            client = clientOf(server.process().token());
            namespace = server.namespace();
            steps = new ClientSteps(client, namespace);
            Executable life = switch (kind) {
                case NAMESPACE -> this::namespace;
                case SCHEDULER -> this::scheduler;
                case TOKEN -> this::token;
                case PROVIDER_CONFIG -> this::providerConfig;
                case SECRET -> this::secret;
                case CLUSTER -> this::cluster;
                case COMPONENT -> this::component;
                case GROUP -> this::group;
                case WORKLOAD -> this::workload;
                case APPLICATION -> this::application;
                case VOLUME -> this::volume;
                case INSTANCE -> this::instance;
            };
            life.execute();
            witness.sawAllOf(kind);
        }
    }

    private void namespace() throws Exception {
        var api = new NamespacesApi(client);
        api.createNamespace(
                new Namespace()
                        .metadata(named(name))
                        .spec(new NamespaceSpec().quota(new Quota().instances(5).cpu("2"))),
                null,
                null);
        exercise(
                Namespace::getMetadata,
                () -> api.getNamespace(name),
                patch -> api.patchNamespace(name, patch, null, null, null),
                whole -> api.putNamespace(name, whole, null, null, null),
                List.of(() -> api.listNamespaces(null, null, MARKED, null).getItems()),
                () -> api.deleteNamespace(name, null, null, null, null));
    }

    private void scheduler() throws Exception {
        var api = new SchedulersApi(client);
        api.createScheduler(new Scheduler().metadata(named(name)).spec(new SchedulerSpec()), null, null);
        exercise(
                Scheduler::getMetadata,
                () -> api.getScheduler(name),
                patch -> api.patchScheduler(name, patch, null, null, null),
                whole -> api.putScheduler(name, whole, null, null, null),
                List.of(() -> api.listSchedulers(null, null, MARKED, null).getItems()),
                () -> api.deleteScheduler(name, null, null, null, null));
    }

    private void token() throws Exception {
        var api = new TokensApi(client);
        var spec = new TokenSpec().role(TokenRole.VIEWER).namespaces(List.of(namespace));
        ApiClient viewer =
                clientOf(api.createToken(new Token().metadata(named(name)).spec(spec), null, null)
                        .getSecret());

        assertThat(api.getToken(name).getSpec().getNamespaces()).containsExactly(namespace);
        assertThat(api.listTokens(null, null, null, null).getItems())
                .extracting(token -> token.getMetadata().getName())
                .contains(name);
        assertThat(new SecretsApi(viewer)
                        .listSecrets(namespace, null, null, null)
                        .getItems())
                .isEmpty();
        assertRefused(403, () -> new TokensApi(viewer).getToken(name));
        api.revokeToken(name, null, null, null);
        assertRefused(401, () -> new TokensApi(viewer).whoami());
        api.deleteToken(name, null, null, null, null);
        assertRefused(404, () -> api.getToken(name));
    }

    private void providerConfig() throws Exception {
        var api = new ProviderConfigsApi(client);
        api.createProviderConfig(
                namespace,
                new ProviderConfig()
                        .metadata(named(name))
                        .spec(new Credentials()
                                .custom(new CustomCredentials()
                                        .settings(Map.of("site", "a"))
                                        .secrets(Map.of("key", "hush")))),
                null,
                null);
        exercise(
                ProviderConfig::getMetadata,
                () -> api.getProviderConfig(namespace, name),
                patch -> api.patchProviderConfig(namespace, name, patch, null, null, null),
                whole -> api.putProviderConfig(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listProviderConfigs(namespace, null, null, MARKED)
                                .getItems(),
                        () -> api.listAllProviderConfigs(null, null, MARKED).getItems()),
                () -> api.deleteProviderConfig(namespace, name, null, null, null, null));
    }

    private void secret() throws Exception {
        var api = new SecretsApi(client);
        api.createSecret(
                namespace,
                new Secret()
                        .metadata(named(name))
                        .spec(new SecretSpec()
                                .description("Gives replies a spec.")
                                .data(Map.of("password", "hush"))),
                null,
                null);
        Secret rewritten = api.putSecret(namespace, name, api.getSecret(namespace, name), null, null, null);
        assertThat(rewritten.getStatus().getKeys())
                .as("the values that it cannot read stay")
                .containsOnlyKeys("password");
        exercise(
                Secret::getMetadata,
                () -> api.getSecret(namespace, name),
                patch -> api.patchSecret(namespace, name, patch, null, null, null),
                whole -> api.putSecret(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listSecrets(namespace, null, null, MARKED).getItems(),
                        () -> api.listAllSecrets(null, null, MARKED).getItems()),
                () -> api.deleteSecret(namespace, name, null, null, null, null));
    }

    private void cluster() throws Exception {
        var api = new ClustersApi(client);
        steps.startCluster(name);
        exercise(
                Cluster::getMetadata,
                () -> api.getCluster(namespace, name),
                patch -> api.patchCluster(namespace, name, patch, null, null, null),
                whole -> api.putCluster(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listClusters(namespace, null, null, MARKED, null)
                                .getItems(),
                        () -> api.listAllClusters(null, null, MARKED, null).getItems()),
                () -> api.deleteCluster(namespace, name, null, null, null, null));
    }

    private void component() throws Exception {
        var api = new ComponentsApi(client);
        api.createComponent(
                namespace, new Component().metadata(named(name)).spec(new ComponentSpec().run(process())), null, null);
        exercise(
                Component::getMetadata,
                () -> api.getComponent(namespace, name),
                patch -> api.patchComponent(namespace, name, patch, null, null, null),
                whole -> api.putComponent(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listComponents(namespace, null, null, MARKED).getItems(),
                        () -> api.listAllComponents(null, null, MARKED).getItems()),
                () -> api.deleteComponent(namespace, name, null, null, null, null));
    }

    private void group() throws Exception {
        var api = new GroupsApi(client);
        new ComponentsApi(client)
                .createComponent(
                        namespace,
                        new Component().metadata(named("member")).spec(new ComponentSpec().run(process())),
                        null,
                        null);
        api.createGroup(
                namespace,
                new Group().metadata(named(name)).spec(new GroupSpec().components(List.of("member"))),
                null,
                null);
        exercise(
                Group::getMetadata,
                () -> api.getGroup(namespace, name),
                patch -> api.patchGroup(namespace, name, patch, null, null, null),
                whole -> api.putGroup(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listGroups(namespace, null, null, MARKED).getItems(),
                        () -> api.listAllGroups(null, null, MARKED).getItems()),
                () -> api.deleteGroup(namespace, name, null, null, null, null));
    }

    private void workload() throws Exception {
        var api = new WorkloadsApi(client);
        steps.startWorkload(name, process());
        exercise(
                Workload::getMetadata,
                () -> api.getWorkload(namespace, name),
                patch -> api.patchWorkload(namespace, name, patch, null, null, null),
                whole -> api.putWorkload(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listWorkloads(namespace, null, null, MARKED, null)
                                .getItems(),
                        () -> api.listAllWorkloads(null, null, MARKED, null).getItems()),
                () -> api.deleteWorkload(namespace, name, null, null, null, null));
    }

    private void application() throws Exception {
        var api = new ApplicationsApi(client);
        steps.startCluster(name);
        api.createApplication(
                namespace,
                new Application()
                        .metadata(named(name))
                        .spec(new ApplicationSpec()
                                .components(List.of(
                                        new ComponentUse().alias("front").run(process())))),
                null,
                null);
        eventually(
                () -> assertThat(api.getApplication(namespace, name).getStatus().getPhase())
                        .isEqualTo(PartPhase.ACTIVE));
        exercise(
                Application::getMetadata,
                () -> api.getApplication(namespace, name),
                patch -> api.patchApplication(namespace, name, patch, null, null, null),
                whole -> api.putApplication(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listApplications(namespace, null, null, MARKED, null)
                                .getItems(),
                        () -> api.listAllApplications(null, null, MARKED, null).getItems()),
                () -> api.deleteApplication(namespace, name, null, null, null, null));
    }

    private void volume() throws Exception {
        var api = new VolumesApi(client);
        steps.startWorkload(
                name, process().volumes(List.of(new Mount().name("data").path("data"))));
        new WorkloadsApi(client).deleteWorkload(namespace, name, null, null, null, null);
        eventually(() -> assertRefused(404, () -> new WorkloadsApi(client).getWorkload(namespace, name)));
        name = api.listVolumes(namespace, null, null, null, null)
                .getItems()
                .get(0)
                .getMetadata()
                .getName();
        exercise(
                Volume::getMetadata,
                () -> api.getVolume(namespace, name),
                patch -> api.patchVolume(namespace, name, patch, null, null, null),
                whole -> api.putVolume(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listVolumes(namespace, null, null, MARKED, null)
                                .getItems(),
                        () -> api.listAllVolumes(null, null, MARKED, null).getItems()),
                () -> api.deleteVolume(namespace, name, null, null, null, null));
    }

    private void instance() throws Exception {
        var api = new InstancesApi(client);
        steps.startWorkload(name, process());
        name = api.listInstances(namespace, null, null, null, null, null, null)
                .getItems()
                .get(0)
                .getMetadata()
                .getName();
        exercise(
                Instance::getMetadata,
                () -> api.getInstance(namespace, name),
                patch -> api.patchInstance(namespace, name, patch, null, null, null),
                whole -> api.putInstance(namespace, name, whole, null, null, null),
                List.of(
                        () -> api.listInstances(namespace, null, null, MARKED, null, null, null)
                                .getItems(),
                        () -> api.listAllInstances(null, null, MARKED, null, null, null)
                                .getItems()),
                () -> api.deleteInstance(namespace, name, null, null, null, null));
    }

    private ApiClient clientOf(String token) {
        var made = new ApiClient();
        made.updateBaseUri(witness.url());
        return made.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));
    }

    private static void assertRefused(int status, ThrowingCallable call) {
        assertThatExceptionOfType(ApiException.class)
                .isThrownBy(call)
                .extracting(ApiException::getCode)
                .isEqualTo(status);
    }
}
