// Starts each part of the page once the node has said which robot it has.

import { startCamera } from "./camera.js";
import { startCharts } from "./charts.js";
import { startCycle } from "./cycle.js";
import { startDriving } from "./drive.js";
import { connect, on } from "./link.js";
import { startPanel } from "./panel.js";
import { startPendulum } from "./pendulum.js";
import { startPointer } from "./pointer.js";
import { showState, startReadouts } from "./readouts.js";
import { startSound } from "./sound.js";
import { startTuning } from "./tune.js";
import { all, byId, onChoice, press } from "./widgets.js";

on("hello", async (robot) => {
  for (const [name, rgb] of Object.entries(robot.colors)) {
    document.documentElement.style.setProperty(`--${name}`, `rgb(${rgb})`);
  }
  for (const start of [startReadouts, startCharts, startPanel, startTuning, startSound]) start(robot);
  const driving = startDriving(robot);
  startTabs({ cycle: startCycle(robot), pendulum: startPendulum(robot) }, driving);
  const camera = await startCamera(robot);
  driving.listenTo(camera.window);
  startPointer(camera, driving);
});

on("offline", () => {
  showState("offline");
  document.body.classList.add("offline");
  byId("emergency").disabled = true;
});

function startTabs(models, driving) {
  let [tab, model] = ["drive", "cycle"];

  function show() {
    press("tab", tab);
    press("model", model);
    for (const page of all("[data-page]")) page.hidden = page.dataset.page !== tab;
    byId("study-view").hidden = tab !== "study";
    driving.setBlind(tab === "study");
    for (const [name, showModel] of Object.entries(models)) {
      byId(name).hidden = name !== model;
      showModel(tab === "study" && name === model);
    }
  }

  onChoice("tab", (chosen) => show((tab = chosen)));
  onChoice("model", (chosen) => show((model = chosen)));
}

connect();
