// What is shown beside the field about the selected node or charger.

import { clockTime, element, freshContext, quantity, roundStep } from "./format.js";
import { entryOf, lastUpTo } from "./run.js";
import { CHARGE_COLOR } from "./symbols.js";

const ROWS_BEFORE = 3;
const ROWS_AFTER = 1;
const MARGIN = { left: 58, right: 12, top: 8, bottom: 20 };

/** Fills `box` for the selection, and returns a function that brings it up to a time. */
export function showDetails(box, run, selection, contents, goTo) {
  if (selection.node !== undefined) return showNode(box, run, selection.node, contents, goTo);
  if (selection.charger < run.chargers.length) return showCharger(box, run, selection.charger, contents);
  box.replaceChildren(
    element("p", { className: "hint" }, "Click a node or a charger to see what happened to it."),
  );
  return () => {};
}

const under = (run, { runs }) => (runs.length > 1 ? ` under ${run.label}` : "");

function showNode(box, run, node, contents, goTo) {
  const chargings = run.chargings(node);
  const now = element("p", { className: "now" });
  const chart = element("canvas", { className: "chart", role: "img", ariaLabel: "Its energy over time" });
  const table = element("table", {});
  const hint = `Its energy. ${chargings.length ? "In the green times it was charged. " : ""}Click to go to a time.`;
  box.replaceChildren(
    element("h3", {}, `Node ${run.ids[node]}${under(run, contents)}`),
    chart,
    element("p", { className: "hint" }, hint),
    element("ul", { className: "story" }, ...run.stories[node].map((part) => element("li", {}, part))),
    now,
    table,
  );
  chart.addEventListener("click", ({ offsetX }) => {
    const share = (offsetX - MARGIN.left) / (chart.clientWidth - MARGIN.left - MARGIN.right);
    goTo(contents.start + share * (contents.end - contents.start));
  });
  const starts = chargings.map(({ start }) => start);
  const cells = (row) => {
    const { start, end, joules } = chargings[row];
    const [before, after] = [start, end].map((time) => quantity(run.energy(node, time), "J"));
    const [isCutBefore, isCutAfter] = [start === run.from && start > 0, end === run.to && end < run.end];
    const sizes = [quantity(end - start, "s"), quantity(joules, "J")];
    return [
      `${isCutBefore ? "≤ " : ""}${clockTime(start, contents.clock)}`,
      ...sizes.map((text) => (isCutBefore || isCutAfter ? `≥ ${text}` : text)),
      `${before} to ${after}`,
    ];
  };
  let drawn;
  return (time) => {
    now.replaceChildren(...nodeNow(run, node, time, contents.clock));
    if (drawn?.width !== chart.clientWidth) drawn = drawChart(chart, run, node, chargings, contents);
    drawn.markTime(time);
    const row = lastUpTo(starts, time);
    const header = ["Charged at", "For", "Offered", "Energy"];
    fillTable(table, header, cells, row, [0, chargings.length], time < chargings[row]?.end);
  };
}

/** The texts and elements that say how a node is at a time. */
function nodeNow(run, node, time, clock) {
  const value = (track, name) => run.value(track, name, node, time);
  const energy = element("b", { className: "energy" }, quantity(run.energy(node, time), "J", 6));
  const sentences = [
    value("nodes", "alive") ? `It uses ${quantity(value("batteries", "drain"), "W")}.` : "It is dead.",
  ];
  if (value("batteries", "received"))
    sentences.push(`Chargers send it ${quantity(value("batteries", "received"), "W")}.`);
  if (value("nodes", "asking")) sentences.push("It is asking for charge.");
  if (value("nodes", "head")) sentences.push("It is a cluster head.");
  if (run.tracks.sleep && value("sleep", "asleep")) sentences.push("It is asleep.");
  else if (value("nodes", "alive") && value("routes", "next_hop") < 0)
    sentences.push("It has no route to a sink.");
  if (run.tracks.buffers) sentences.push(`Its buffer holds ${quantity(run.buffered(node, time), "bit")}.`);
  const clustering = run.current("clusterings", time);
  const memberships = (clustering ? run.memberships(node, clustering) : []).map(({ cluster, share }) => {
    const [dx, dy] = [0, 1].map(
      (axis) => clustering.positions[2 * cluster + axis] - run.positions[2 * node + axis],
    );
    return `${Number((100 * share).toFixed(1))} % in cluster ${cluster} (${Math.hypot(dx, dy).toFixed(1)} m away)`;
  });
  if (memberships.length) sentences.push(`Its largest memberships: ${memberships.join(", ")}.`);
  return [`At ${clockTime(Math.min(time, run.end), clock)} it holds `, energy, `. ${sentences.join(" ")}`];
}

/** Draws a node's energy over time. The result's `markTime` moves the line that marks the present. */
function drawChart(canvas, run, node, chargings, { start, end, clock }) {
  const { context, width, height } = freshContext(canvas, { willReadFrequently: true });
  const [wide, tall] = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  const left = (time) => MARGIN.left + ((time - start) / (end - start || 1)) * wide;
  const top = (joules) => MARGIN.top + (1 - joules / run.capacity[node]) * tall;

  context.fillStyle = `${CHARGE_COLOR}38`;
  for (const one of chargings) {
    context.rect(left(one.start), MARGIN.top, Math.max(left(one.end) - left(one.start), 0.7), tall);
  }
  context.fill();
  Object.assign(context, { fillStyle: "#545d68", textAlign: "right" });
  for (const joules of [run.capacity[node], run.floor]) {
    context.fillText(quantity(joules, "J"), MARGIN.left - 4, top(joules) + 4);
    context.fillRect(MARGIN.left, top(joules), wide, 0.5);
  }
  context.textAlign = "center";
  const step = roundStep((end - start || 1) / clock.size / (wide / 150)) * clock.size;
  for (let tick = Math.ceil(start / step) * step; left(tick) < width - 28; tick += step) {
    context.fillText(`${Number((tick / clock.size).toPrecision(6))} ${clock.name}`, left(tick), height - 3);
    context.fillRect(left(tick), height - MARGIN.bottom, 1, 4);
  }

  // The line bends at each entry, and where the battery becomes full.
  const { starts, times, energy, fall } = run.tracks.batteries;
  context.beginPath();
  for (let entry = starts[node]; entry < starts[node + 1]; entry++) {
    const [from, to] = [
      Math.max(times[entry], run.from),
      entry + 1 < starts[node + 1] ? times[entry + 1] : run.to,
    ];
    const full = times[entry] + (energy[entry] - run.capacity[node]) / fall[entry];
    for (const time of from < full && full < to ? [from, full, to] : [from, to]) {
      context.lineTo(left(time), top(run.energy(node, time)));
    }
  }
  Object.assign(context, { strokeStyle: "#08306b", lineWidth: 1.5, lineJoin: "round" }).stroke();

  const picture = context.getImageData(0, 0, canvas.width, canvas.height);
  const markTime = (time) => {
    context.putImageData(picture, 0, 0);
    Object.assign(context, { fillStyle: "#e41a1c" }).fillRect(left(time) - 0.75, MARGIN.top, 1.5, tall);
  };
  return { width, markTime };
}

function showCharger(box, run, number, contents) {
  const { clock } = contents;
  const [now, table, track] = [
    element("p", { className: "now" }),
    element("table", {}),
    run.tracks.decisions,
  ];
  box.replaceChildren(element("h3", {}, `Charger ${number}${under(run, contents)}`), now, table);
  const cells = (entry) => {
    const took = quantity(track.until[entry] - track.times[entry], "s");
    return [clockTime(track.times[entry], clock), took, run.texts[track.text[entry]]];
  };
  return (time) => {
    const { x, y, energy, activity } = run.charger(number, time);
    const battery = Number.isFinite(energy) ? `, and holds ${quantity(energy, "J")}` : "";
    const place = `(${x.toFixed(1)}, ${y.toFixed(1)}) m`;
    now.textContent = `At ${clockTime(Math.min(time, run.end), clock)} it is ${activity} at ${place}${battery}.`;
    const header = ["Time", "Took", "What it was asked, and what ended that"];
    fillTable(
      table,
      header,
      cells,
      entryOf(track, number, time),
      track.starts.subarray(number, number + 2),
      true,
    );
  };
}

/** Fills a table with the few rows around `row`, of those from `first` up to `end`. */
function fillTable(table, header, cells, row, [first, end], isPresent) {
  const rows = [];
  for (let each = Math.max(row - ROWS_BEFORE, first); each <= row + ROWS_AFTER && each < end; each++) {
    const className = each === row && isPresent ? "present" : "";
    rows.push(element("tr", { className }, ...cells(each).map((text) => element("td", {}, text))));
  }
  const heading = element("tr", {}, ...header.map((text) => element("th", {}, text)));
  table.replaceChildren(...(rows.length ? [heading, ...rows] : []));
}
