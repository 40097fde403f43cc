"""Changes that make large networks of the main scenario."""


def field(nodes, clusters, chargers, days, traffic, sinks_a_side=1):
    """At the same density of nodes, with the sinks on a square grid, to the horizon through any deaths."""
    side = 200 * (nodes / 100) ** 0.5
    marks = [side * (place + 0.5) / sinks_a_side for place in range(sinks_a_side)]
    return {
        "network.nodes.count": nodes,
        "network.field": [side, side],
        "network.sink": [[x, y] for x in marks for y in marks],
        "network.traffic.scale": traffic,
        "chargers.depot": [side / 2, side / 2],
        "chargers.count": chargers,
        "strategy_defaults.clusters": clusters,
        "horizon": f"{days} d",
        "run_until": "horizon",
    }
