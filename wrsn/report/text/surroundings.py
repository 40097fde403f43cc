"""The methods paragraph's sentences on what nodes gain from their surroundings."""

from wrsn.harvest import HARVEST_SOURCES
from wrsn.report.labels.stored_keys import StoredKeys


def harvest(settings: StoredKeys) -> list[str]:
    variants = settings.within("network.harvest").variants
    if not any(variants):
        return []
    offers = []
    for name, source in HARVEST_SOURCES.items():
        if using := [variant for variant in variants if variant.get(name) is not None]:
            offers.append(source.describe(StoredKeys(using)))
    if not all(variants):
        offers.append("nothing")
    keys, factor = StoredKeys(filter(None, variants)), ""
    if any(value != 1 for value in keys.values("factor")):
        given = keys.text("factor", unset="given by the node file")
        factor = f"A node's harvest is multiplied by a factor that is {given}"
    return [
        f"Each node harvests {'; or '.join(offers)}",
        factor,
        "A full battery takes no more, and strategies count only on the least power that is ever harvested",
    ]
