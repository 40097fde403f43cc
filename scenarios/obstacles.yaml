# A slow ground robot must drive around three buildings and a pond. Data and power pass through them.
name: obstacles
seeds: 10
horizon: 20 d

network:
  field: [1 km, 1 km]
  nodes: {layout: uniform, count: 100}        # none is drawn inside an obstacle
  obstacles:                                  # each is a list of its corners, in meters
    - [[150, 600], [650, 600], [650, 680], [150, 680]]
    - [[720, 250], [800, 250], [800, 850], [720, 850]]
    - [[120, 120], [200, 120], [200, 400], [420, 400], [420, 470], [120, 470]]
    - [[380, 150], [520, 90], [640, 170], [600, 320], [440, 300]]
  battery: {initial: {uniform: [50 %, 100 %]}}
  traffic:
    rate: {uniform: [5 kbit/s, 50 kbit/s]}
    load: 80 %                                # of the charger's 5 W
  radio: {range: 200 m}

chargers:                                     # with `hover: 1 W` it would be a drone, and fly over them
  speed: 0.5 m/s
  capacity: 500 kJ
  move_cost: 5 J/m
  transfer: {model: contact, received: 5 W}

strategy_defaults: {clusters: 5, service: members}
strategies: [none, kmeans, fcm, edf, njnp, periodic-tsp]
baseline: kmeans
