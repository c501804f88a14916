// A worker that owns the socket and the heartbeat, so that drawing can delay neither.
// It speaks for the page only while the page answers: one that hangs can't be told to stop.

const HEARTBEAT_MS = 100;
const STALL_MS = 1000; // without a word from the page
const SILENCE_MS = 2000; // without a word from the node
const RETRY_MS = 1000;
let socket;
let beat = null; // the page's last `drive`
let [beatAt, sentAt, heardAt] = [0, 0, Infinity];

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function connect(again) {
  socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/link`);
  if (again) socket.onopen = () => postMessage({ kind: "back" });
  else socket.onmessage = ({ data }) => {
    heardAt = performance.now();
    postMessage(JSON.parse(data));
  };
  socket.onclose = () => {
    postMessage({ kind: "offline" });
    setTimeout(() => connect(true), RETRY_MS);
  };
}

onmessage = ({ data: message }) => {
  if (message.kind === "drive") [beat, beatAt, sentAt] = [message, performance.now(), performance.now()];
  if (message.kind === "away") beat = null;
  send(message);
};

setInterval(() => {
  const now = performance.now();
  if (now - heardAt > SILENCE_MS) {
    heardAt = Infinity;
    postMessage({ kind: "offline" });
  }
  if (beat && now - beatAt > STALL_MS) {
    beat = null;
    send({ kind: "away", cause: "busy" });
  } else if (beat && now - sentAt > 1.5 * HEARTBEAT_MS) {
    sentAt = now;
    send(beat);
  }
}, HEARTBEAT_MS / 2);

connect(false);
