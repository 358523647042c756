// A client of Muster's event bus bridge.
import {connect} from "node:net";

/** @typedef {{ code: string, status: number, detail: string, remedy: string }} Problem */
/** @typedef {{ revision: number, type: string, kind?: string, name?: string, message: string }} MusterEvent */
/** @typedef {{ type: "message" | "err" | "pong", address?: string, body?: unknown }} Frame */
/** @typedef {{ take: (body: unknown) => void, fail: (cause: Error) => void }} Handler */

const LENGTH_BYTES = 4;
const PING_MILLIS = 5000;

/** Muster's "no", with its problem document. */
export class Refused extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(`${problem.code}: ${problem.detail} ${problem.remedy}`);
    this.problem = problem;
  }
}

/** One connection. When it breaks, every request and subscription fails. */
export class Bridge {
  /** @type {Map<string, Handler>} */
  #handlers = new Map();
  /** @type {Error | undefined} */
  #failure;
  #received = Buffer.alloc(0);
  #count = 0;
  #socket;
  #token;
  #pings;

  /**
   * @param {string} address HOST:PORT
   * @param {string} token
   */
  constructor(address, token) {
    const colon = address.lastIndexOf(":");
    this.#token = token;
    this.#socket = connect(Number(address.slice(colon + 1)), address.slice(0, colon).replace(/^\[|\]$/g, ""))
      .on("data", (chunk) => this.#receive(chunk))
      .on("error", (cause) => this.#end(cause))
      .on("close", () => this.#end(new Error("The bridge closed the connection.")));
    this.#pings = setInterval(() => this.#write({type: "ping"}), PING_MILLIS);
  }

  close() {
    this.#end(new Error("The connection was closed."));
  }

  /**
   * @param {string} operation such as "scaleWorkload"
   * @param {Record<string, string>} headers
   * @param {object | string} [body]
   * @returns {Promise<unknown>} the reply's body
   */
  ask(operation, headers, body) {
    return this.#request("send", `muster.${operation}`, headers, body);
  }

  /**
   * @param {Record<string, string>} headers the filters, and the revision to start after
   * @param {(event: MusterEvent) => void} onEvent
   * @param {(cause: Error) => void} onEnd
   * @returns {Promise<number>} the revision after which the events start
   */
  async follow(headers, onEvent, onEnd) {
    const address = `muster.events.${this.#count++}`;
    this.#handlers.set(address, {take: (event) => onEvent(/** @type {MusterEvent} */ (event)), fail: onEnd});
    try {
      return /** @type {{ after: number }} */ (await this.#request("register", address, headers)).after;
    } catch (cause) {
      this.#handlers.delete(address);
      throw cause;
    }
  }

  /**
   * @param {"send" | "register"} type
   * @param {string} address
   * @param {Record<string, string>} headers
   * @param {object | string} [body]
   * @returns {Promise<unknown>}
   */
  #request(type, address, headers, body) {
    if (this.#failure) return Promise.reject(this.#failure);
    const replyAddress = `reply.${this.#count++}`;
    return new Promise((take, fail) => {
      this.#handlers.set(replyAddress, {take, fail});
      const signed = {...headers, authorization: `Bearer ${this.#token}`};
      this.#write({type, address, replyAddress, headers: signed, body});
    }).finally(() => this.#handlers.delete(replyAddress));
  }

  /** @param {object} frame */
  #write(frame) {
    const json = Buffer.from(JSON.stringify(frame));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(json.length);
    this.#socket.write(Buffer.concat([length, json]));
  }

  /** @param {Buffer} chunk */
  #receive(chunk) {
    this.#received = Buffer.concat([this.#received, chunk]);
    while (this.#received.length >= LENGTH_BYTES) {
      const end = LENGTH_BYTES + this.#received.readUInt32BE();
      if (this.#received.length < end) return;
      const json = this.#received.toString("utf8", LENGTH_BYTES, end);
      this.#received = this.#received.subarray(end);
      this.#dispatch(JSON.parse(json));
    }
  }

  /** @param {Frame} frame */
  #dispatch({type, address = "", body}) {
    const handler = this.#handlers.get(address);
    if (type === "message") handler?.take(body);
    if (type !== "err") return;
    const refusal = new Refused(/** @type {Problem} */ (body));
    this.#handlers.delete(address);
    if (handler) handler.fail(refusal);
    else this.#end(refusal);
  }

  /** @param {Error} cause */
  #end(cause) {
    this.#failure ??= cause;
    clearInterval(this.#pings);
    this.#socket.destroy();
    for (const handler of this.#handlers.values()) handler.fail(cause);
    this.#handlers.clear();
  }
}
