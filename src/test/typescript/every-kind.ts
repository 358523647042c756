// Takes each kind through its life with the generated client. TypeScriptClientIT runs it.
// Usage: MUSTER_TOKEN=... node every-kind.js URL NAMESPACE
import assert from "node:assert/strict";
import {setTimeout} from "node:timers/promises";
import * as muster from "../../../target/generated-typescript/index.js";

const [basePath, namespace] = process.argv.slice(2);
const selector = "client=typescript";
const run: muster.Run = {process: {command: ["serve"]}};

const admin = new muster.Configuration({basePath, accessToken: process.env.MUSTER_TOKEN});
const namespaces = new muster.NamespacesApi(admin);
const schedulers = new muster.SchedulersApi(admin);
const tokens = new muster.TokensApi(admin);
const providerConfigs = new muster.ProviderConfigsApi(admin);
const secrets = new muster.SecretsApi(admin);
const clusters = new muster.ClustersApi(admin);
const components = new muster.ComponentsApi(admin);
const groups = new muster.GroupsApi(admin);
const workloads = new muster.WorkloadsApi(admin);
const applications = new muster.ApplicationsApi(admin);
const volumes = new muster.VolumesApi(admin);
const instances = new muster.InstancesApi(admin);

interface Routes<R> {
  get(): Promise<R>;
  patch(body: object): Promise<R>;
  put(whole: R): Promise<R>;
  lists: (() => Promise<{items: R[]}>)[];
  remove(): Promise<unknown>;
}

/** Labels it, finds it by that label, writes back what it read, and deletes it. */
async function exercise<R extends {metadata: muster.Metadata}>(routes: Routes<R>): Promise<void> {
  const first = (await routes.get()).metadata;
  assert.ok(first.createdAt instanceof Date);
  await routes.patch({metadata: {labels: {client: "typescript"}}});
  for (const list of routes.lists) {
    assert.deepEqual(
      (await list()).items.map((item) => item.metadata.uid),
      [first.uid],
    );
  }

  const rewritten = (await routes.put(await routes.get())).metadata;
  assert.equal(rewritten.labels?.client, "typescript");
  assert.equal(rewritten.generation, first.generation, "the client lost or added a field");

  await routes.remove();
  await until("it is gone", async () => (await routes.lists[0]()).items.length === 0);
}

async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await setTimeout(50);
  }
}

async function refusal(call: Promise<unknown>): Promise<muster.ErrorCode> {
  const outcome = await call.catch((error: unknown) => error);
  assert.ok(outcome instanceof muster.ResponseError, "The call was not refused.");
  return muster.ProblemFromJSON(await outcome.response.json()).code;
}

async function startCluster(name: string): Promise<void> {
  const spec = {provider: "fake", capacity: {cpu: "4", memory: "8Gi"}};
  await clusters.createCluster({namespace, cluster: {metadata: {name}, spec}});
  await until(`${name} is ready`, async () => (await clusters.getCluster({namespace, name})).status?.phase === "Ready");
}

async function startWorkload(name: string, spec: muster.WorkloadSpec): Promise<void> {
  await workloads.createWorkload({namespace, workload: {metadata: {name}, spec}});
  await until(`${name} runs`, async () => (await workloads.getWorkload({namespace, name})).status?.ready === 1);
}

/** A new kind fails the type check until it is here. */
const lives: Record<muster.Kind, () => Promise<void>> = {
  async Namespace() {
    const name = "from-typescript";
    await namespaces.createNamespace({namespace: {metadata: {name}, spec: {quota: {instances: 5, cpu: "2"}}}});
    await exercise({
      get: () => namespaces.getNamespace({name}),
      patch: (body) => namespaces.patchNamespace({name, body}),
      put: (namespace) => namespaces.putNamespace({name, namespace}),
      lists: [() => namespaces.listNamespaces({selector})],
      remove: () => namespaces.deleteNamespace({name}),
    });
  },

  async Scheduler() {
    const name = "from-typescript";
    await schedulers.createScheduler({scheduler: {metadata: {name}, spec: {}}});
    await exercise({
      get: () => schedulers.getScheduler({name}),
      patch: (body) => schedulers.patchScheduler({name, body}),
      put: (scheduler) => schedulers.putScheduler({name, scheduler}),
      lists: [() => schedulers.listSchedulers({selector})],
      remove: () => schedulers.deleteScheduler({name}),
    });
  },

  async Token() {
    const name = "from-typescript";
    const issued = await tokens.createToken({
      token: {metadata: {name}, spec: {role: "viewer", namespaces: [namespace]}},
    });
    const viewer = new muster.Configuration({basePath, accessToken: issued.secret});

    assert.deepEqual((await tokens.getToken({name})).spec.namespaces, [namespace]);
    assert.ok((await tokens.listTokens()).items.some((token) => token.metadata.name === name));
    assert.deepEqual((await new muster.SecretsApi(viewer).listSecrets({namespace})).items, []);
    assert.equal(await refusal(new muster.TokensApi(viewer).getToken({name})), "Forbidden");
    await tokens.revokeToken({name});
    assert.equal(await refusal(new muster.TokensApi(viewer).whoami()), "Unauthenticated");
    await tokens.deleteToken({name});
    assert.equal(await refusal(tokens.getToken({name})), "NotFound");
  },

  async ProviderConfig() {
    const name = "providerconfig";
    await providerConfigs.createProviderConfig({
      namespace,
      providerConfig: {metadata: {name}, spec: {kubernetes: {token: "hush"}}},
    });
    await exercise({
      get: () => providerConfigs.getProviderConfig({namespace, name}),
      patch: (body) => providerConfigs.patchProviderConfig({namespace, name, body}),
      put: (providerConfig) => providerConfigs.putProviderConfig({namespace, name, providerConfig}),
      lists: [
        () => providerConfigs.listProviderConfigs({namespace, selector}),
        () => providerConfigs.listAllProviderConfigs({selector}),
      ],
      remove: () => providerConfigs.deleteProviderConfig({namespace, name}),
    });
  },

  async Secret() {
    const name = "secret";
    await secrets.createSecret({
      namespace,
      secret: {metadata: {name}, spec: {description: "Gives replies a spec.", data: {password: "hush"}}},
    });
    assert.deepEqual(Object.keys((await secrets.getSecret({namespace, name})).status?.keys ?? {}), ["password"]);
    await exercise({
      get: () => secrets.getSecret({namespace, name}),
      patch: (body) => secrets.patchSecret({namespace, name, body}),
      put: (secret) => secrets.putSecret({namespace, name, secret}),
      lists: [() => secrets.listSecrets({namespace, selector}), () => secrets.listAllSecrets({selector})],
      remove: () => secrets.deleteSecret({namespace, name}),
    });
  },

  async Cluster() {
    const name = "cluster";
    await startCluster(name);
    await exercise({
      get: () => clusters.getCluster({namespace, name}),
      patch: (body) => clusters.patchCluster({namespace, name, body}),
      put: (cluster) => clusters.putCluster({namespace, name, cluster}),
      lists: [() => clusters.listClusters({namespace, selector}), () => clusters.listAllClusters({selector})],
      remove: () => clusters.deleteCluster({namespace, name}),
    });
  },

  async Component() {
    const name = "component";
    await components.createComponent({namespace, component: {metadata: {name}, spec: {run}}});
    await exercise({
      get: () => components.getComponent({namespace, name}),
      patch: (body) => components.patchComponent({namespace, name, body}),
      put: (component) => components.putComponent({namespace, name, component}),
      lists: [() => components.listComponents({namespace, selector}), () => components.listAllComponents({selector})],
      remove: () => components.deleteComponent({namespace, name}),
    });
  },

  async Group() {
    await components.createComponent({namespace, component: {metadata: {name: "member"}, spec: {run}}});
    const name = "group";
    await groups.createGroup({namespace, group: {metadata: {name}, spec: {components: ["member"]}}});
    await exercise({
      get: () => groups.getGroup({namespace, name}),
      patch: (body) => groups.patchGroup({namespace, name, body}),
      put: (group) => groups.putGroup({namespace, name, group}),
      lists: [() => groups.listGroups({namespace, selector}), () => groups.listAllGroups({selector})],
      remove: () => groups.deleteGroup({namespace, name}),
    });
  },

  async Workload() {
    const name = "workload";
    await startWorkload(name, {run, rollout: {maxSurge: "50%", maxUnavailable: 1}});
    assert.equal(await refusal(workloads.scaleWorkload({namespace, name, scale: {replicas: -1}})), "Invalid");
    await exercise({
      get: () => workloads.getWorkload({namespace, name}),
      patch: (body) => workloads.patchWorkload({namespace, name, body}),
      put: (workload) => workloads.putWorkload({namespace, name, workload}),
      lists: [() => workloads.listWorkloads({namespace, selector}), () => workloads.listAllWorkloads({selector})],
      remove: () => workloads.deleteWorkload({namespace, name}),
    });
  },

  async Application() {
    const name = "application";
    await applications.createApplication({
      namespace,
      application: {metadata: {name}, spec: {components: [{alias: "front", run}]}},
    });
    await until(
      "it is active",
      async () => (await applications.getApplication({namespace, name})).status?.phase === "Active",
    );
    await exercise({
      get: () => applications.getApplication({namespace, name}),
      patch: (body) => applications.patchApplication({namespace, name, body}),
      put: (application) => applications.putApplication({namespace, name, application}),
      lists: [
        () => applications.listApplications({namespace, selector}),
        () => applications.listAllApplications({selector}),
      ],
      remove: () => applications.deleteApplication({namespace, name}),
    });
  },

  async Volume() {
    await startWorkload("keeper", {run: {...run, volumes: [{name: "data", path: "data"}]}});
    await workloads.deleteWorkload({namespace, name: "keeper"});
    await until("nothing uses it", async () => (await workloads.listWorkloads({namespace})).items.length === 0);
    const {name} = (await volumes.listVolumes({namespace})).items[0].metadata;
    await exercise({
      get: () => volumes.getVolume({namespace, name}),
      patch: (body) => volumes.patchVolume({namespace, name, body}),
      put: (volume) => volumes.putVolume({namespace, name, volume}),
      lists: [() => volumes.listVolumes({namespace, selector}), () => volumes.listAllVolumes({selector})],
      remove: () => volumes.deleteVolume({namespace, name}),
    });
  },

  async Instance() {
    await startWorkload("maker", {run});
    const {name} = (await instances.listInstances({namespace, workload: "maker"})).items[0].metadata;
    await exercise({
      get: () => instances.getInstance({namespace, name}),
      patch: (body) => instances.patchInstance({namespace, name, body}),
      put: (instance) => instances.putInstance({namespace, name, instance}),
      lists: [() => instances.listInstances({namespace, selector}), () => instances.listAllInstances({selector})],
      remove: () => instances.deleteInstance({namespace, name}),
    });
  },
};

await startCluster("ground");
for (const [kind, life] of Object.entries(lives)) {
  console.log(kind);
  await life();
}
