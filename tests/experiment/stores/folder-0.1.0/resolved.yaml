name: Zürich
seeds: 2
horizon: 19000.0
lifetime: first_death
run_until: lifetime
bound: false
network:
  sink: [2.5, 0.0]
  nodes: {file: resolved-nodes.csv, skip_rows: 0}
  battery: {capacity: 2000.0, floor: 100.0, initial: 100 %}
  traffic:
    rate: 7000.0
    scale: 1.0
    steps: []
  radio: {range: 45.0, transmit: 1e-06, receive: 5e-08, free_space: 1e-11, 
      multipath: 1.3e-15, idle: 0.0}
  routing: min_energy
  allow_disconnected: false
chargers:
  count: 1
  depot: [2.5, 0.0]
  speed: 5.0
  capacity: unlimited
  move_cost: 1.0
  hover: 0.0
  refill: instant
  transfer: {model: contact, received: 0.5}
strategy_defaults: {}
strategies:
  none: {from: none, scheduler: none}
  Δ-edf: {from: edf, threshold: 40 %, scheduler: edf, charge_to: 100 %}
sweep: {}
