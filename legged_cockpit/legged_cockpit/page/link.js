// The link to the node, through socket.js. Messages are JSON objects, told apart by their `kind`.

const listeners = {};
const latest = {};
let worker;

export function on(kind, listener) {
  (listeners[kind] ??= []).push(listener);
}

/** The last message of a kind, for a part that has started late. */
export const newest = (kind) => latest[kind];

export function send(kind, fields = {}) {
  worker.postMessage({ kind, ...fields });
}

export function connect() {
  worker = new Worker("socket.js");
  worker.onmessage = ({ data: message }) => {
    latest[message.kind] = message;
    for (const listener of listeners[message.kind] ?? []) listener(message);
  };
  // A node that has come back may have another robot.
  on("back", () => location.reload());
  // A browser may keep a page that has been left, and show it again as it was.
  addEventListener("pagehide", () => worker.terminate());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
