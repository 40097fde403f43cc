# Runs genetic_tour.py and fuzzy_priority.py against two built-in schemes, on a field with too much drain.
name: papers
seeds: 5
horizon: 20 h
run_until: horizon
metrics: [dead_nodes]

network:
  field: [500 m, 500 m]
  nodes: {layout: uniform, count: 100}
  battery: {initial: {uniform: [90 %, 100 %]}}
  drain: {lognormal: {mean: 140 mW, sigma: 0.9}}
  radio: {range: unlimited}

chargers: {move_cost: 0.2 J/m, transfer: {model: contact, received: 5 W}}

# The genetic tour plans for nodes below 80 %, so the others hear of them at that level too.
strategy_defaults: {threshold: 80 %}
strategies: [edf, inma, fuzzy-priority, genetic-tour]
