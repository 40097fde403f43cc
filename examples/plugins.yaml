# Runs the two plug-ins beside this file against built-in strategies. Keys left out keep their defaults.
name: plugins
seeds: 5
horizon: 90 d

network:
  nodes: {layout: uniform, count: 100}
  battery: {initial: {uniform: [50 %, 100 %]}}
  traffic: {rate: {lognormal: {mean: 7 kbit/s, sigma: 1}}}

strategies:
  edf: {}
  emptiest-first: {parameters: {fill: 0.5}}
  strips: {weighting: urgency, clusters: 20}
  fcm: {clusters: 20}
