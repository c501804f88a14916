// Starts each part of the page once the node has said which robot it has.

import { startCamera } from "./camera.js";
import { startCharts } from "./charts.js";
import { startCycle } from "./cycle.js";
import { startDriving } from "./drive.js";
import { startEffort } from "./effort.js";
import { connect, on } from "./link.js";
import { startNotices } from "./notices.js";
import { startPanel } from "./panel.js";
import { startPendulum } from "./pendulum.js";
import { startPointer } from "./pointer.js";
import { startReadouts, writeFigures } from "./readouts.js";
import { startReplay } from "./replay.js";
import { startSound } from "./sound.js";
import { startTuning } from "./tune.js";
import { all, byId, onChoice, press } from "./widgets.js";

on("hello", async (robot) => {
  for (const [name, rgb] of Object.entries(robot.colors)) {
    document.documentElement.style.setProperty(`--${name}`, `rgb(${rgb})`);
  }
  for (const start of [startReadouts, startCharts, startPanel, startTuning, startReplay, startSound]) start(robot);
  const driving = startDriving(robot);
  startTabs({ cycle: startCycle(robot), pendulum: startPendulum(robot) }, driving, startEffort());
  const camera = await startCamera(robot);
  driving.listenTo(camera.window);
  startPointer(camera, driving);
});

on("offline", () => {
  writeFigures({ state: "offline" });
  document.body.classList.add("offline");
});
on("frame", () => document.body.classList.remove("offline")); // a silence may pass

function startTabs(models, driving, showEffort) {
  let [tab, model] = ["drive", "cycle"];

  function show() {
    press("tab", tab);
    press("model", model);
    for (const page of all("[data-page]")) page.hidden = page.dataset.page !== tab;
    byId("study-view").hidden = tab !== "study";
    showEffort();
    driving.setBlind(tab === "study");
    for (const [name, showModel] of Object.entries(models)) {
      byId(name).hidden = name !== model;
      showModel(tab === "study" && name === model);
    }
  }

  onChoice("tab", (chosen) => show((tab = chosen)));
  onChoice("model", (chosen) => show((model = chosen)));
}

startNotices();
connect();
