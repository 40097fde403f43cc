"""One line for each measurement."""


def report(what, measured, target, met):
    print(f"{what}: {measured} ({target}) {'met' if met else 'MISSED'}", flush=True)


def at_most(what, measured, target):
    shown = f"{measured:,.0f}" if measured >= 100 else f"{measured:.3g}"
    report(what, shown, f"at most {target:,}", measured <= target)
