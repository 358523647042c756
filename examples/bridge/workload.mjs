#!/usr/bin/env node
// Submits a workload, scales it and deletes it, and prints its events on the way.
import {randomUUID} from "node:crypto";
import {Bridge} from "./bridge.mjs";

/** @import { MusterEvent } from "./bridge.mjs" */

/** The events of one workload, which the steps take in order. */
class Story {
  /** @type {MusterEvent[]} */
  #events = [];
  /** @type {Error | undefined} */
  #failure;
  #wake = () => {};

  /** @param {MusterEvent} event */
  add(event) {
    this.#events.push(event);
    this.#wake();
  }

  /** @param {Error} cause */
  end(cause) {
    this.#failure = cause;
    this.#wake();
  }

  /** @param {string} type prints the events up to the next one of this type */
  async until(type) {
    for (;;) {
      const event = this.#events.shift();
      if (event) console.log(event.revision, event.type, event.message);
      else if (this.#failure) throw this.#failure;
      else await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
      if (event?.type === type) return;
    }
  }
}

/**
 * @param {Bridge} bridge
 * @param {string} name
 */
async function run(bridge, name) {
  const story = new Story();
  await bridge.follow(
    {kind: "Workload", namespace: "default", name},
    (event) => story.add(event),
    (cause) => story.end(cause),
  );
  const spec = {replicas: 1, resources: {cpu: "500m", memory: "256Mi"}, run: {process: {command: ["sleep", "3600"]}}};
  await bridge.ask("createWorkload", {idempotencyKey: randomUUID()}, {metadata: {name}, spec});
  await story.until("WorkloadReady");
  await bridge.ask("scaleWorkload", {name}, {replicas: 3});
  await story.until("WorkloadReady");
  await bridge.ask("deleteWorkload", {name});
  await story.until("WorkloadDeleted");
}

const [address, name] = process.argv.slice(2);
const token = process.env.MUSTER_TOKEN;
if (!address || !name || !token) {
  console.error("Usage: MUSTER_TOKEN=TOKEN workload.mjs HOST:PORT NAME");
  process.exit(2);
}
const bridge = new Bridge(address, token);
try {
  await run(bridge, name);
} catch (failure) {
  console.error(failure instanceof Error ? failure.message : failure);
  process.exitCode = 1;
} finally {
  bridge.close();
}
