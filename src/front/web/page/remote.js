// A function that runs in a worker: `serve` is the worker's side, and `Remote` the page's.

/**
 * @template Request, Answer
 * @param {(request: Request) => Promise<Answer>} answer
 */
export function serve(answer) {
  onmessage = ({ data, ports: [port] }) =>
    answer(data).then(
      (value) => port.postMessage({ value }),
      (error) => port.postMessage({ error: error instanceof Error ? error.message : String(error) }),
    );
}

/** @template Request, Answer */
export class Remote {
  #url;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Set<(error: unknown) => void>} */
  #waiting = new Set();

  /** @param {URL} url */
  constructor(url) {
    this.#url = url;
  }

  /**
   * @param {Request} request
   * @param {Transferable[]} transfer
   * @returns {Promise<Answer>}
   */
  call(request, transfer = []) {
    return new Promise((resolve, reject) => {
      this.#worker ??= new Worker(this.#url, { type: "module" });
      this.#worker.onerror = () => this.stop(new Error("a part of this page did not load; check the network"));
      const { port1, port2 } = new MessageChannel();
      this.#waiting.add(reject);
      port1.onmessage = ({ data }) => {
        port1.close();
        // A worker remembers a download that failed, so it is replaced.
        if ("error" in data) return this.stop(new Error(data.error));
        this.#waiting.delete(reject);
        resolve(data.value);
      };
      this.#worker.postMessage(request, [port2, ...transfer]);
    });
  }

  /**
   * Fails the calls in progress with `reason`. The next call starts a new worker.
   * @param {unknown} reason
   */
  stop(reason) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const reject of this.#waiting) reject(reason);
    this.#waiting.clear();
  }
}
