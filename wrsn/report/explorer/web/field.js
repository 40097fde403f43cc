// Drawing the field of one run at one time, with its layers and its legend.

import { freshContext, quantity, roundStep } from "./format.js";
import { ACTIVITIES } from "./run.js";

const TURN = 2 * Math.PI;
const INK = "#1b1f24";
export const CHARGE_COLOR = "#009e73";
const CHARGER_COLOR = "#6a3d9a";
const TRAIL_DRIVES = 6;
const SHADES = 24;
// From an empty battery to a full one. The two ends differ in gray too, and for color-blind readers.
const ENERGY_STOPS = [
  [228, 26, 28],
  [253, 174, 97],
  [116, 173, 209],
  [8, 48, 107],
];
const ENERGY_COLORS = Array.from({ length: SHADES }, (_, shade) => {
  const place = (shade / (SHADES - 1)) * (ENERGY_STOPS.length - 1);
  const [low, high] = [ENERGY_STOPS[Math.floor(place)], ENERGY_STOPS[Math.ceil(place)]];
  return `rgb(${low.map((value, part) => Math.round(value + (place % 1) * (high[part] - value)))})`;
});

/** The layers, from the bottom up. Each says whether a run has it, and whether it is on at first. */
export const LAYERS = [
  { name: "Ranges", on: false, has: (run) => run.stops.length && run.stopRange > 0.01, draw: drawRanges },
  { name: "Beams", on: true, has: (run) => run.chargers.length, draw: drawBeams },
  { name: "Routes", on: true, has: () => true, draw: drawRoutes },
  { name: "Clusters", on: false, has: (run) => run.clusterings.length, draw: drawClusters },
  { name: "Buffers", on: true, has: (run) => run.tracks.buffers, draw: drawBuffers },
  { name: "Targets", on: true, has: (run) => run.tracks.targets, draw: drawTargets },
  { name: "Trails", on: true, has: (run) => run.tracks.chargers?.activity.includes(1), draw: drawTrails },
  { name: "Heads", on: true, has: (run) => run.tracks.nodes.head.includes(1), draw: drawHeads },
  { name: "Stops", on: true, has: (run) => run.stops.length, draw: drawStops },
];

/** The part of the field that is shown. All panels share one. */
export class Camera {
  constructor(contents) {
    const [xs, ys] = [[], []];
    const depots = contents.runs.flatMap((run) => run.chargers.flatMap((charger) => charger.depot ?? []));
    for (const places of [
      contents.positions,
      depots,
      ...contents.runs.flatMap((run) => [run.fixedSinks, run.targets]),
    ]) {
      for (const [index, value] of places.entries()) (index % 2 ? ys : xs).push(value);
    }
    const ends = (values) => [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ];
    [this.across, this.up] = [ends(xs), ends(ys)];
    this.fit();
  }

  fit() {
    [this.x, this.y, this.zoom] = [(this.across[0] + this.across[1]) / 2, (this.up[0] + this.up[1]) / 2, 1];
  }

  /** The pixels for a meter on this canvas. */
  scale(canvas) {
    const [wide, tall] = [this.across, this.up].map(([low, high]) => Math.max(high - low, 1));
    return this.zoom * Math.min((canvas.clientWidth - 36) / wide, (canvas.clientHeight - 36) / tall);
  }

  /** The place in meters of a canvas's pixel. */
  place(canvas, left, top) {
    const scale = this.scale(canvas);
    return [
      this.x + (left - canvas.clientWidth / 2) / scale,
      this.y - (top - canvas.clientHeight / 2) / scale,
    ];
  }

  /** Zooms by a factor, and keeps the place `around` where it is. */
  zoomBy(factor, around = [this.x, this.y]) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), 1000);
    this.x = around[0] + ((this.x - around[0]) * this.zoom) / zoom;
    this.y = around[1] + ((this.y - around[1]) * this.zoom) / zoom;
    this.zoom = zoom;
  }

  moveBy(canvas, right, down) {
    this.x -= right / this.scale(canvas);
    this.y += down / this.scale(canvas);
  }
}

/** Draws a run at a time, and returns how many nodes are alive. */
export function drawField(canvas, run, time, camera, selection, clusterColors) {
  const { context, width, height } = freshContext(canvas);
  const scale = camera.scale(canvas);
  const pixel = (x, y) => [width / 2 + (x - camera.x) * scale, height / 2 - (y - camera.y) * scale];
  const at = (places, index) => pixel(places[2 * index], places[2 * index + 1]);
  const nodes = run.ids.map((_, node) => at(run.positions, node));
  const radius = Math.min(
    Math.max((0.14 * camera.zoom * Math.min(width, height)) / Math.sqrt(run.count), 1.2),
    8,
  );
  const chargers = run.chargers.map((_, number) => run.charger(number, time));
  const scene = { context, run, time, scale, pixel, at, nodes, radius, chargers, clusterColors, selection };

  for (const layer of LAYERS) {
    if (!layer.on || !layer.has(run)) continue;
    context.save();
    layer.draw(scene);
    context.restore();
  }
  const alive = drawNodes(scene);
  for (let sink = 0; sink < run.fixedSinks.length / 2; sink++)
    SYMBOLS.Sink(context, ...at(run.fixedSinks, sink));
  for (const { depot } of run.chargers) if (depot) SYMBOLS.Depot(context, ...pixel(...depot));
  for (const [number, { x, y }] of chargers.entries()) {
    SYMBOLS.Charger(context, ...pixel(x, y), chargers.length > 1 ? number : "");
  }
  drawSelection(scene);
  drawRuler(context, scale, height);
  return alive;
}

/**
 * The charger or the node at a place in meters, if one is within `reach` meters.
 * A second click on a charger gives the node under it.
 */
export function thingAt(run, time, [x, y], reach, selection) {
  const things = run.ids.map((_, node) => [
    { node },
    run.positions[2 * node],
    run.positions[2 * node + 1],
    0,
  ]);
  for (const charger of run.chargers.keys()) {
    const place = run.charger(charger, time);
    things.push([{ charger }, place.x, place.y, (charger === selection.charger ? -reach : reach) / 10]);
  }
  let [nearest, least] = [{}, reach];
  for (const [thing, atX, atY, lead] of things) {
    const distance = Math.hypot(atX - x, atY - y) - lead;
    if (distance < least) [nearest, least] = [thing, distance];
  }
  return nearest;
}

function paint(context, fill, stroke, lineWidth = 1) {
  if (fill) Object.assign(context, { fillStyle: fill }).fill();
  if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth }).stroke();
  context.beginPath();
}

function circle(context, x, y, radius) {
  context.moveTo(x + radius, y);
  context.arc(x, y, radius, 0, TURN);
}

function line(context, from, to) {
  context.moveTo(...from);
  context.lineTo(...to);
}

/** A regular polygon with a corner at the top, or with `inner` a star. */
function polygon(context, x, y, radius, corners, inner) {
  const points = inner ? 2 * corners : corners;
  for (let point = 0; point < points; point++) {
    const [length, angle] = [inner && point % 2 ? inner : radius, (point * TURN) / points];
    context[point ? "lineTo" : "moveTo"](x + length * Math.sin(angle), y - length * Math.cos(angle));
  }
  context.closePath();
}

function cross(context, x, y, size) {
  line(context, [x - size, y - size], [x + size, y + size]);
  line(context, [x - size, y + size], [x + size, y - size]);
}

// The symbols that the field and the legend share.
const SYMBOLS = {
  "Dead node": (context, x, y, size = 4) => {
    cross(context, x, y, size);
    paint(context, null, INK, 2);
  },
  Sink: (context, x, y) => {
    polygon(context, x, y, 8, 3);
    paint(context, INK, "white");
  },
  Depot: (context, x, y) => {
    context.rect(x - 9, y - 9, 18, 18);
    paint(context, null, INK);
  },
  Charger: (context, x, y, number = "") => {
    polygon(context, x, y, 10, 6);
    paint(context, null, "white", 6);
    polygon(context, x, y, 10, 6);
    paint(context, null, CHARGER_COLOR, 3);
    Object.assign(context, { fillStyle: CHARGER_COLOR }).fillText(number, x + 12, y + 16);
  },
  Stop: (context, x, y, size = 8) => {
    polygon(context, x, y, size, 4);
    paint(context, null, INK, 1.2);
  },
  Beam: (context, x, y) => {
    circle(context, x, y, 9);
    paint(context, `${CHARGE_COLOR}30`, CHARGE_COLOR);
  },
  Head: (context, x, y, size = 9) => {
    polygon(context, x, y, size, 5, size * 0.5);
    paint(context, "#f0c419", "#7a5c00");
  },
  Buffer: (context, x, y, size = 6) => {
    context.rect(x - size, y - size, 2 * size, 2 * size);
    paint(context, "#b39ddb99");
  },
  Target: (context, x, y, covered = true) => {
    line(context, [x - 5, y], [x + 5, y]);
    line(context, [x, y - 5], [x, y + 5]);
    paint(context, null, covered ? INK : "#e41a1c", covered ? 1 : 3);
  },
  "Unheard target": (context, x, y) => SYMBOLS.Target(context, x, y, false),
};

function drawRanges({ context, run, time, scale, at }) {
  const stops = run.current("stops", time)?.positions ?? [];
  for (let stop = 0; stop < stops.length / 2; stop++)
    circle(context, ...at(stops, stop), run.stopRange * scale);
  paint(context, "#edf1f5", "#c3ccd6");
}

function drawStops({ context, run, time, at, radius }) {
  const stops = run.current("stops", time)?.positions ?? [];
  for (let stop = 0; stop < stops.length / 2; stop++) SYMBOLS.Stop(context, ...at(stops, stop), radius + 4);
}

function drawBeams({ context, run, chargers, scale, pixel }) {
  for (const [number, { x, y, heading, activity }] of chargers.entries()) {
    if (activity !== "charging") continue;
    const { range, angle } = run.chargers[number];
    const radius = Math.min(Math.max((range ?? Infinity) * scale, 17), 1e5);
    if (angle < TURN - 1e-9) context.moveTo(...pixel(x, y));
    context.arc(...pixel(x, y), radius, -heading - angle / 2, -heading + angle / 2);
    context.closePath();
    paint(context, `${CHARGE_COLOR}30`, CHARGE_COLOR);
  }
}

/** The pixel to which a node sends its data, if it has a route. */
function nextHop({ run, time, nodes, at }, node) {
  const hop = run.value("routes", "next_hop", node, time);
  if (hop < 0) return null;
  return hop < run.count ? nodes[hop] : at(run.current("sinks", time).positions, hop - run.count);
}

function drawRoutes(scene) {
  for (const [node, from] of scene.nodes.entries()) {
    const to = nextHop(scene, node);
    if (to) line(scene.context, from, to);
  }
  paint(scene.context, null, "#b9c0c8");
}

/** A line from each node to its cluster, which is the stronger the larger its membership is. */
function drawClusters({ context, run, time, nodes, at, clusterColors }) {
  const clustering = run.current("clusterings", time);
  if (!clustering) return;
  const paths = new Map();
  for (const [node, from] of nodes.entries()) {
    const [own] = run.memberships(node, clustering);
    if (!own) continue;
    const alpha = (35 + 44 * Math.round(5 * own.share)).toString(16);
    const color = clusterColors[clustering.colors[own.cluster]] + alpha;
    if (!paths.has(color)) paths.set(color, new Path2D());
    line(paths.get(color), from, at(clustering.positions, own.cluster));
  }
  for (const [strokeStyle, path] of paths) Object.assign(context, { strokeStyle, lineWidth: 2 }).stroke(path);
}

function drawBuffers({ context, run, time, nodes, radius }) {
  run.mostBuffered ??= mostBuffered(run);
  for (const [node, place] of nodes.entries()) {
    SYMBOLS.Buffer(
      context,
      ...place,
      radius * (0.7 + 2 * Math.sqrt(run.buffered(node, time) / run.mostBuffered)),
    );
  }
}

function mostBuffered(run) {
  const { starts, times, bits, rate } = run.tracks.buffers;
  let most = 1;
  for (let node = 0; node < run.count; node++) {
    for (let entry = starts[node]; entry < starts[node + 1]; entry++) {
      const end = entry + 1 < starts[node + 1] ? times[entry + 1] : run.to;
      most = Math.max(most, bits[entry] + rate[entry] * (end - times[entry]));
    }
  }
  return Math.min(most, run.bufferSize ?? Infinity);
}

function drawTargets({ context, run, time, at }) {
  for (let target = 0; target < run.targets.length / 2; target++) {
    SYMBOLS.Target(context, ...at(run.targets, target), run.value("targets", "covered", target, time));
  }
}

/** Each charger's last few drives, of which the older ones are fainter. */
function drawTrails({ context, run, chargers, pixel }) {
  const track = run.tracks.chargers;
  for (const [number, now] of chargers.entries()) {
    let left = TRAIL_DRIVES;
    for (let entry = now.entry; entry >= track.starts[number] && left; entry--) {
      if (ACTIVITIES[track.activity[entry]] !== "driving") continue;
      const to = entry === now.entry ? [now.x, now.y] : [track.to_x[entry], track.to_y[entry]];
      context.globalAlpha = (left-- / TRAIL_DRIVES) ** 1.5;
      line(context, pixel(track.x[entry], track.y[entry]), pixel(...to));
      paint(context, null, CHARGER_COLOR, 2);
    }
  }
}

function drawHeads({ context, run, time, nodes, radius }) {
  for (const [node, place] of nodes.entries()) {
    if (run.value("nodes", "head", node, time)) SYMBOLS.Head(context, ...place, 2.2 * radius + 2);
  }
}

function drawNodes({ context, run, time, nodes, radius }) {
  const shades = ENERGY_COLORS.map(() => []);
  const dead = [];
  for (const [node, place] of nodes.entries()) {
    const shade = shades[Math.round(run.charge(node, time) * (SHADES - 1))];
    (run.value("nodes", "alive", node, time) ? shade : dead).push(place);
  }
  for (let shade = SHADES - 1; shade >= 0; shade--) {
    for (const place of shades[shade]) circle(context, ...place, radius);
    paint(context, ENERGY_COLORS[shade], radius > 3 && "white");
  }
  for (const place of dead) cross(context, ...place, Math.max(0.8 * radius, 2));
  paint(context, null, INK, radius > 3 ? 2.5 : 1);
  return run.count - dead.length;
}

function drawSelection({ context, run, nodes, chargers, pixel, radius, selection }) {
  const charger = chargers[selection.charger];
  const place = nodes[selection.node] ?? (charger && pixel(charger.x, charger.y));
  if (!place) return;
  circle(context, ...place, charger ? 16 : radius + 8);
  paint(context, null, "#e41a1c", 2);
  if (charger) return;
  const label = [run.ids[selection.node], place[0] + radius + 9, place[1] - radius - 4];
  Object.assign(context, { font: "bold 13px system-ui, sans-serif", strokeStyle: "white", lineWidth: 4 });
  context.strokeText(...label);
  Object.assign(context, { fillStyle: INK }).fillText(...label);
}

function drawRuler(context, scale, height) {
  const meters = roundStep(90 / scale);
  line(context, [8, height - 6], [8 + meters * scale, height - 6]);
  paint(context, null, INK, 2);
  Object.assign(context, { font: "12px system-ui, sans-serif", fillStyle: INK });
  context.fillText(quantity(meters, "m"), 12 + meters * scale, height - 3);
}

/** Draws the scale of energy, and the symbols that these runs have in the layers that are on. */
export function drawLegend(canvas, runs) {
  const isOn = (name) => LAYERS.some((layer) => layer.name === name && layer.on && runs.some(layer.has));
  const hasChargers = runs.some((run) => run.chargers.length);
  const shown = { "Dead node": true, Sink: true, Depot: hasChargers, Charger: hasChargers };
  for (const name of ["Stop", "Beam", "Head", "Buffer", "Target"]) shown[name] = isOn(`${name}s`);
  shown["Unheard target"] = shown.Target;
  let [x, y] = [215, 12];
  const places = Object.keys(SYMBOLS)
    .filter((name) => shown[name])
    .map((name) => {
      const width = 42 + 6.5 * name.length;
      [x, y] = x + width > canvas.clientWidth ? [width, y + 26] : [x + width, y];
      return [name, x - width + 12, y];
    });
  canvas.style.height = `${y + 14}px`;
  const { context } = freshContext(canvas);
  for (const [shade, fillStyle] of ENERGY_COLORS.entries()) {
    Object.assign(context, { fillStyle }).fillRect(78 + 4 * shade, 6, 4.5, 12);
  }
  const texts = [
    ["Node: empty", 0, 12],
    ["full", 180, 12],
    ...places.map(([name, left, top]) => [name, left + 15, top]),
  ];
  for (const [name, left, top] of places) SYMBOLS[name](context, left, top);
  for (const [text, left, top] of texts)
    Object.assign(context, { fillStyle: INK }).fillText(text, left, top + 4);
}
