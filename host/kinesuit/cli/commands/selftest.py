import sys
from collections import Counter

import click

_MARKS = {"passed": ("pass", "green"), "failed": ("FAIL", "red"), "skipped": ("skip", "yellow")}


@click.command("selftest")
@click.option(
    "--firmware",
    default="node",
    show_default=True,
    metavar="F",
    help="hub, m7, node, node-cpython, or a board's port.",
)
def command(firmware: str) -> None:
    """Test the firmware on a board or an emulator, and say what fails.

    Lay a board's sensors still. Its stored settings are left as they were. Exits with 0 if nothing fails.
    """
    from kinesuit.selftest.suite import CHECKS, make_check
    from kinesuit.selftest.targets import target_of

    target = target_of(firmware)
    click.echo(f"Testing {target.describe()}.")
    counts: Counter[str] = Counter()
    for check in CHECKS:
        title, outcome, reason = make_check(check, target)
        counts[outcome] += 1
        mark, colour = _MARKS[outcome]
        click.echo(
            f"{click.style(mark, colour)}  {title}"
            + f"\n      {reason[:1].upper()}{reason[1:].rstrip('.')}." * bool(reason)
        )
    click.echo(", ".join(f"{counts[outcome]} {outcome}" for outcome in _MARKS))
    sys.exit(1 if counts["failed"] else 0)
