"""Run benchmarks. Each module in the folders of `benchmarks/` is one, named after its file."""

import importlib
import json
import pkgutil
import sys

import click

import benchmarks
from kinesuit.errors import KinesuitError

MODULES = {
    module.name.rpartition(".")[2].replace("_", "-"): module.name
    for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")
    if not module.ispkg
}


@click.command()
@click.argument("name", type=click.Choice(sorted(MODULES)))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def main(name: str, as_json: bool) -> None:
    """Run one benchmark and print its figures. `value` is the headline."""
    try:
        figures = {"name": name, **importlib.import_module(MODULES[name]).measure()}
    except KinesuitError as reason:
        figures = {"name": name, "value": None, "skipped": str(reason)}
        print(f"Skipped: {reason}", file=sys.stderr)
    print(json.dumps(figures, indent=None if as_json else 2))


if __name__ == "__main__":
    main()
