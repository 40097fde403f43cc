# The usual comparison of an on-demand paper: dead nodes, wait and efficiency against the number of nodes.
seeds: 10
horizon: 36000 s
run_until: horizon
network:
  field: [500, 500]
  nodes: {layout: uniform, count: 100}
  battery: {capacity: 150 J, floor: 0, revive_at: 1 J}
  traffic: {rate: {uniform: [10 kbps, 70 kbps]}}
  radio: {range: 150 m}
  routing: min_hop
chargers:
  capacity: 10 kJ
  refill: 5.556 W
  power: 5 W
  transfer: {model: contact, received: 2.5 W}
strategy_defaults: {threshold: 20 %}
strategies: [fcfs, edf, njnp, inma]
sweep:
  network.nodes.count: [50, 100, 150, 200]

metrics: [dead_nodes, mean_wait_s, energy_effectiveness]
report:
  figures: [sweep]
  units: [min]
  colors: {njnp: black}
  per_figure:
    energy_effectiveness: {ylim: [20, 50]}
