// The socket to the node. Messages are JSON objects, told apart by their `kind`.

const RETRY_MS = 1000;
const listeners = {};
let socket;

export function on(kind, listener) {
  (listeners[kind] ??= []).push(listener);
}

export function send(kind, fields = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ kind, ...fields }));
}

function address(path) {
  return `${location.protocol.replace("http", "ws")}//${location.host}${path}`;
}

export function connect(again = false) {
  socket = new WebSocket(address("/link"));
  // A node that has come back may have another robot.
  if (again) socket.onopen = () => location.reload();
  else socket.onmessage = (event) => tell(JSON.parse(event.data));
  socket.onclose = () => {
    tell({ kind: "offline" });
    setTimeout(() => connect(true), RETRY_MS);
  };
}

function tell(message) {
  for (const listener of listeners[message.kind] ?? []) listener(message);
}
