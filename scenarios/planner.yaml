# The sparse field, with the planner beside the best schemes that do not plan. It needs wrsn[planner].
name: planner
seeds: 10
horizon: 30 d

network:
  field: [1 km, 1 km]
  nodes: {layout: uniform, count: 100}
  battery:
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {uniform: [5 kbit/s, 50 kbit/s]}
    load: 93 %                # of what the charger could give if it never drove
  radio: {range: 200 m}

chargers:
  speed: 0.5 m/s
  capacity: 500 kJ
  move_cost: 5 J/m
  transfer: {model: contact, received: 5 W}

strategies: [edf, every-node, periodic-tsp, planner]
baseline: every-node
