"""The methods paragraph's sentences on what nodes gain from their surroundings, and what links lose."""

from wrsn.models.harvest import HARVEST_SOURCES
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


def loss(settings: StoredKeys) -> list[str]:
    if not settings.has("network.radio.loss"):
        if settings.has("network.radio.retries"):  # the links lose data, to no effect
            return ["Medium access and collisions are not modeled"]
        return ["Medium access, collisions and packet loss are not modeled"]
    radio = settings.within("network.radio")
    is_curve = any(isinstance(value, list) for value in radio.values("loss"))
    dropping = any(isinstance(value, int) for value in radio.values("retries"))
    paying = "Sender and receiver pay for the expected attempts"
    if all(drain is not None for drain in settings.values("network.drain")):
        paying = "Attempts add nothing to a fixed drain"
    return [
        f"Each attempt to send fails independently, with a chance of {radio.text('loss', '%', 'none')}",
        "That chance is linear in the distance between these points, and level beyond them"
        if is_curve
        else "",
        f"The number of retries is {radio.text('retries', unset='unlimited')}",
        paying,
        "Where routes are chosen, each link counts by its attempts for a bit that gets across",
        "Data is lost after its last retry" if dropping else "",
        "Medium access, collisions and acknowledgments are not modeled",
    ]
