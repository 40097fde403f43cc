// The runs that the page holds, and their state at any time. contents.py writes them.

const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint16: Uint16Array,
  uint8: Uint8Array,
};
const MEMBERSHIPS_KEPT = 3;
export const ACTIVITIES = ["waiting", "driving", "charging", "refilling"];

/** Unpacks the page's contents: a line of JSON, and then the arrays that it points to. */
export async function readContents(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const first = new Uint8Array(buffer).indexOf(10) + 1;
  const contents = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 0, first)), (_, value) =>
    value?.array ? new ARRAYS[value.array](buffer, first + value.at, value.length) : value,
  );
  contents.runs = contents.runs.map((data) => new Run(data, contents));
  return contents;
}

/** Of the sorted times from `low` up to `high`, the index of the last that is not after `time`. */
export function lastUpTo(times, time, low = 0, high = times.length) {
  let [below, above] = [low - 1, high];
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    if (times[middle] <= time) below = middle;
    else above = middle;
  }
  return below;
}

/** The index of the entry of a track that holds for this row at this time. */
export function entryOf(track, row, time) {
  return Math.max(lastUpTo(track.times, time, track.starts[row], track.starts[row + 1]), track.starts[row]);
}

/** One run. After its end, it keeps its last state. */
export class Run {
  constructor(data, contents) {
    Object.assign(this, data);
    this.ids = contents.ids;
    this.positions = contents.positions;
    this.count = contents.ids.length;
    this.from = Math.min(contents.start, data.end);
    this.to = Math.min(contents.end, data.end);
    this.deaths = this.findDeaths();
  }

  findDeaths() {
    const { starts, times, alive } = this.tracks.nodes;
    const deaths = [];
    for (let node = 0; node < this.count; node++) {
      for (let entry = starts[node]; entry < starts[node + 1]; entry++) {
        const wasAlive = entry === starts[node] ? times[entry] === 0 : alive[entry - 1];
        if (wasAlive && !alive[entry]) deaths.push({ time: times[entry], node });
      }
    }
    return deaths;
  }

  /** One of a track's values for a row at this time. */
  value(track, name, row, time) {
    return this.tracks[track][name][entryOf(this.tracks[track], row, time)];
  }

  /** A node's joules. Between two events a battery is a straight line, cut off at its capacity. */
  energy(node, time) {
    const track = this.tracks.batteries;
    const entry = entryOf(track, node, time);
    const line = track.energy[entry] - track.fall[entry] * (Math.min(time, this.end) - track.times[entry]);
    return Math.max(Math.min(line, this.capacity[node]), this.floor);
  }

  /** The share of a node's usable battery that is left. */
  charge(node, time) {
    return (this.energy(node, time) - this.floor) / (this.capacity[node] - this.floor);
  }

  /** The bits in a node's buffer. */
  buffered(node, time) {
    const track = this.tracks.buffers;
    const entry = entryOf(track, node, time);
    const line = track.bits[entry] + track.rate[entry] * (Math.min(time, this.end) - track.times[entry]);
    return Math.min(line, this.bufferSize ?? Infinity);
  }

  /** The entry of "stops", "sinks" or "clusterings" that holds at this time, if any. */
  current(list, time) {
    return this[list].findLast((entry) => entry.time <= time);
  }

  /** A node's largest memberships, from the largest down. */
  memberships(node, clustering) {
    const found = [];
    for (let entry = node * MEMBERSHIPS_KEPT; entry < (node + 1) * MEMBERSHIPS_KEPT; entry++) {
      const share = clustering.shares[entry] / 1000;
      if (share) found.push({ cluster: clustering.clusters[entry], share });
    }
    return found;
  }

  /** A charger's place, joules, heading and activity. */
  charger(number, time) {
    const track = this.tracks.chargers;
    const entry = entryOf(track, number, time);
    const span = track.until[entry] - track.times[entry];
    const done = span > 0 ? Math.min((time - track.times[entry]) / span, 1) : 0;
    const between = (name) => track[name][entry] + done * (track[`to_${name}`][entry] - track[name][entry]);
    const activity = ACTIVITIES[track.activity[entry]];
    return {
      x: between("x"),
      y: between("y"),
      energy: between("energy"),
      heading: track.heading[entry],
      activity,
      entry,
    };
  }

  /** The unbroken times in which chargers sent a node power, with the joules sent. */
  chargings(node) {
    const { starts, times, received } = this.tracks.batteries;
    const found = [];
    for (let entry = starts[node]; entry < starts[node + 1]; entry++) {
      const start = Math.max(times[entry], this.from);
      const end = entry + 1 < starts[node + 1] ? times[entry + 1] : this.to;
      if (!received[entry] || end <= start) continue;
      if (found.at(-1)?.end !== start) found.push({ start, end, joules: 0 });
      found.at(-1).end = end;
      found.at(-1).joules += received[entry] * (end - start);
    }
    return found;
  }
}
