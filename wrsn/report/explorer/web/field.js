// Drawing the field of one run at one time, with its layers.

import { freshContext, quantity, roundStep } from "./format.js";
import { ACTIVITIES } from "./run.js";
import {
  CHARGE_COLOR,
  CHARGER_COLOR,
  circle,
  cross,
  ENERGY_COLORS,
  INK,
  line,
  OBSTACLE_COLORS,
  paint,
  SHADES,
  SYMBOLS,
  TURN,
} from "./symbols.js";

const TRAIL_DRIVES = 6;

/** The layers, from the bottom up. Each says whether a run has it, and whether it is on at first. */
export const LAYERS = [
  { name: "Ranges", on: false, has: (run) => run.stops.length && run.stopRange > 0.01, draw: drawRanges },
  { name: "Obstacles", on: true, has: (run) => run.obstacles.length, draw: drawObstacles },
  { name: "Beams", on: true, has: (run) => run.chargers.length, draw: drawBeams },
  { name: "Routes", on: true, has: () => true, draw: drawRoutes },
  { name: "Clusters", on: false, has: (run) => run.clusterings.length, draw: drawClusters },
  { name: "Buffers", on: true, has: (run) => run.tracks.buffers, draw: drawBuffers },
  { name: "Targets", on: true, has: (run) => run.tracks.targets, draw: drawTargets },
  { name: "Trails", on: true, has: (run) => run.tracks.chargers?.activity.includes(1), draw: drawTrails },
  { name: "Heads", on: true, has: (run) => run.tracks.nodes.head.includes(1), draw: drawHeads },
  { name: "Sleepers", on: true, has: (run) => run.tracks.sleep, draw: drawSleepers, isOnNodes: true },
  { name: "Stops", on: true, has: (run) => run.stops.length, draw: drawStops },
];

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

  drawLayers(scene, false);
  const alive = drawNodes(scene);
  drawLayers(scene, true);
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

function drawLayers(scene, areOnNodes) {
  for (const { on, has, draw, isOnNodes = false } of LAYERS) {
    if (!on || isOnNodes !== areOnNodes || !has(scene.run)) continue;
    scene.context.save();
    draw(scene);
    scene.context.restore();
  }
}

function drawSleepers({ context, run, time, nodes, radius }) {
  for (const [node, place] of nodes.entries()) {
    if (run.value("sleep", "asleep", node, time)) circle(context, ...place, 0.55 * radius);
  }
  paint(context, "white");
}

function drawObstacles({ context, run, pixel }) {
  for (const corners of run.obstacles) {
    for (const corner of corners) context.lineTo(...pixel(...corner));
    context.closePath();
    paint(context, ...OBSTACLE_COLORS);
  }
}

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
