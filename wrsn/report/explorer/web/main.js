// The page: a panel for each run, and the buttons, pointer and keys that steer them.

import { Camera } from "./camera.js";
import { Clock } from "./clock.js";
import { showDetails } from "./details.js";
import { drawField, LAYERS, thingAt } from "./field.js";
import { clockTime, element } from "./format.js";
import { readContents } from "./run.js";
import { drawLegend } from "./symbols.js";

const CLICK_PIXELS = 14; // how near a click must be to a node
const LEAST_PIXELS = 100; // a narrower field, as in a notebook's hidden frame, is not drawn
const DRAG_PIXELS = 4; // a pointer that moves less has clicked

const byId = (id) => document.getElementById(id);
const contents = await readContents(byId("contents").textContent);
const camera = new Camera(contents);
const clock = new Clock(contents, draw);
const deaths = contents.runs.flatMap((run) => run.deaths).sort((a, b) => a.time - b.time || a.node - b.node);
const layers = LAYERS.filter(({ has }) => contents.runs.some(has));
const panels = contents.runs.map(addPanel);
let selection = {};

function addPanel(run) {
  const article = byId("panel").content.firstElementChild.cloneNode(true);
  const [outcome, canvas, status, details] = ["outcome", "field", "status", "details"].map((name) =>
    article.querySelector(`.${name}`),
  );
  article.querySelector("h2").textContent = run.label;
  canvas.ariaLabel = `The field under ${run.label}`;
  const when = (time) => clockTime(time, contents.clock, 2);
  outcome.append(
    run.lifetime === null
      ? `It outlives the horizon of ${when(run.end)}. `
      : `Lifetime: ${when(run.lifetime)}. `,
  );
  if (run.firstDead !== null) {
    const isHeld = contents.start <= run.firstDeath && run.firstDeath <= contents.end;
    const onclick = () => {
      showDeath({ time: isHeld ? run.firstDeath : clock.time, node: run.firstDead });
      details.querySelector(".story").scrollIntoView({ block: "nearest" });
    };
    outcome.append(
      element("button", { type: "button", onclick }, `Node ${run.ids[run.firstDead]} dies first`),
      isHeld ? "" : ` at ${when(run.firstDeath)}, which is outside this page.`,
    );
  }
  followPointer(canvas, run);
  byId("panels").append(article);
  return { run, canvas, status, details };
}

function draw() {
  if (panels[0].canvas.clientWidth < LEAST_PIXELS) return;
  for (const { run, canvas, status, update } of panels) {
    const alive = drawField(canvas, run, clock.time, camera, selection, contents.clusterColors);
    const ended = clock.time > run.end ? ` This run ended at ${clockTime(run.end, contents.clock)}.` : "";
    status.textContent = `${alive} of ${run.count} nodes are alive.${ended}`;
    update(clock.time);
  }
}

function showLegend() {
  const names = layers.filter(({ on }) => on).map(({ name }) => name);
  drawLegend(
    byId("legend"),
    names,
    contents.runs.some((run) => run.chargers.length),
  );
}

/** Selects a node as {node}, a charger as {charger}, or nothing as {}. */
function select(thing) {
  selection = thing;
  if (document.activeElement !== byId("find")) {
    Object.assign(byId("find"), { value: contents.ids[thing.node] ?? "", ariaInvalid: false });
  }
  for (const panel of panels) {
    panel.update = showDetails(panel.details, panel.run, selection, contents, (time) => clock.goTo(time));
  }
  draw();
}

function showDeath({ time, node }) {
  clock.goTo(time);
  select({ node });
}

function nextDeath() {
  const shown = deaths.findLastIndex(({ time, node }) => time === clock.time && node === selection.node);
  const death = (shown < 0 ? deaths.find(({ time }) => time > clock.time) : deaths[shown + 1]) ?? deaths[0];
  if (death) showDeath(death);
}

function nextCharger() {
  const count = Math.max(...contents.runs.map((run) => run.chargers.length));
  if (count) select({ charger: ((selection.charger ?? -1) + 1) % count });
}

/** Does something to the camera, and draws what it then shows. */
function moveCamera(change) {
  change();
  draw();
}

/** One pointer drags the field or clicks on it, and two pinch it. */
function followPointer(canvas, run) {
  const pointers = new Map();
  let moved = 0;
  const placeOf = (event) => camera.place(canvas, event.offsetX, event.offsetY);
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    moved = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!before) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((place) => place !== now);
    const apart = (from, to) => Math.hypot(from[0] - to[0], from[1] - to[1]);
    moved += apart(before, now);
    if (other) camera.zoomBy(apart(now, other) / (apart(before, other) || 1), camera.place(canvas, ...other));
    else if (moved > DRAG_PIXELS) camera.moveBy(canvas, now[0] - before[0], now[1] - before[1]);
    draw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && moved <= DRAG_PIXELS) {
      select(thingAt(run, clock.time, placeOf(event), CLICK_PIXELS / camera.scale(canvas), selection));
    }
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // the page scrolls. A pinch on a touchpad comes with Ctrl
    event.preventDefault();
    moveCamera(() => camera.zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15, placeOf(event)));
  });
}

for (const layer of layers) {
  const box = element("input", { type: "checkbox", checked: layer.on });
  box.addEventListener("change", () => {
    layer.on = box.checked;
    showLegend();
    draw();
  });
  byId("layers").append(element("label", {}, box, layer.name));
}

const zoom = (factor) => () => moveCamera(() => camera.zoomBy(factor));
const pan = (right, down) => () => moveCamera(() => camera.moveBy(panels[0].canvas, 60 * right, 60 * down));
const BUTTONS = {
  back: () => clock.stepDecision(-1),
  forward: () => clock.stepDecision(1),
  death: nextDeath,
  "zoom-in": zoom(1.5),
  "zoom-out": zoom(1 / 1.5),
  fit: () => moveCamera(() => camera.fit()),
};
const KEYS = {
  " ": () => clock.setPlaying(!clock.isPlaying),
  arrowleft: ({ shiftKey }) =>
    shiftKey || !clock.decisions.length ? clock.stepTime(-1) : clock.stepDecision(-1),
  arrowright: ({ shiftKey }) =>
    shiftKey || !clock.decisions.length ? clock.stepTime(1) : clock.stepDecision(1),
  home: () => clock.goTo(contents.start),
  end: () => clock.goTo(contents.end),
  "<": () => clock.changeSpeed(-1),
  ">": () => clock.changeSpeed(1),
  d: nextDeath,
  c: nextCharger,
  escape: () => select({}),
  "+": BUTTONS["zoom-in"],
  "=": BUTTONS["zoom-in"],
  "-": BUTTONS["zoom-out"],
  0: BUTTONS.fit,
  i: pan(0, 1),
  j: pan(1, 0),
  k: pan(0, -1),
  l: pan(-1, 0),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
byId("death").disabled = !deaths.length;
for (const id of ["back", "forward"]) byId(id).disabled = !clock.decisions.length;
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const isTheirs = event.target.matches(
    event.key === " " ? "#find, select, button, [type=checkbox]" : "#find, select",
  );
  if (!action || isTheirs || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});
// After a click, Space should play, and not press the same button again.
document.addEventListener(
  "click",
  ({ target, detail }) => detail && target.matches("button, [type=checkbox]") && target.blur(),
);
byId("find").addEventListener("input", ({ target }) => {
  const node = contents.ids.indexOf(target.value.trim());
  target.ariaInvalid = node < 0 && target.value !== "";
  select(node < 0 ? {} : { node });
});
byId("find").addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" || key === "Escape") target.blur();
});
window.addEventListener("resize", () => {
  showLegend();
  draw();
});

byId("loading").remove();
showLegend();
select({});
