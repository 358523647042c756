// The shapes of the API. `npm run check` generates "muster-api" from openapi.yaml, so the two cannot drift apart.

/** @typedef {import("muster-api").components["schemas"]} Schemas */
/** @typedef {Schemas["Cluster"]} Cluster */
/** @typedef {Schemas["Workload"]} Workload */
/** @typedef {Schemas["Instance"]} Instance */
/** @typedef {Schemas["Application"]} Application */
/** @typedef {Schemas["Event"]} FleetEvent */
/** @typedef {{clusters: Cluster, workloads: Workload, instances: Instance, applications: Application}} Resources */
/** @typedef {keyof Resources} Plural */
/** @typedef {Resources[Plural]} Resource */
/** @typedef {{namespace?: string, name: string}} Named */

export {};
