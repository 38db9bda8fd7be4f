"""`quod list` and `quod show`."""

import argparse
import textwrap

from quod.catalogue import registry
from quod.cli.check import print_outcome, settings_of
from quod.cli.console import Console
from quod.errors import QuodError
from quod.running.outcomes import ResultOutcome, Tally
from quod.running.targets import plan
from quod.simulations.experiments import EXPERIMENTS


def list_catalogue(options: argparse.Namespace) -> int:
    console, query = Console(options), " ".join(options.targets)
    groups = {
        topic.name: [(result.id, result.kind, result.title) for result in results]
        for topic, results in registry.by_topic(registry.search(query)).items()
    }
    experiments = [
        (item.id, "experiment", item.title)
        for item in EXPERIMENTS.values()
        if all(
            word in f"experiments {item.id} {item.title} {item.summary}".casefold()
            for word in query.casefold().split()
        )
    ]
    groups |= {"Experiments": experiments} if experiments else {}
    if not groups:
        raise QuodError(f"nothing in the catalogue mentions {query!r}")
    width = max(len(name) for rows in groups.values() for name, _, _ in rows)
    for number, (topic, rows) in enumerate(groups.items()):
        if not console.json:
            console.print("\n" * bool(number) + console.terminal.paint(topic, "heading"))
        for name, kind, title in rows:
            if console.json:
                console.record({"id": name, "topic": topic, "kind": kind, "title": title})
            else:
                console.print(f"  {name:{width}}  {kind:14}  {title}")
    return 0


def show(options: argparse.Namespace) -> int:
    console, tally = Console(options), Tally()
    with console.running(plan(options.targets, settings_of(options))) as outcomes:
        for number, outcome in enumerate(outcomes):
            tally.add(outcome)
            if console.json or not isinstance(outcome, ResultOutcome):
                print_outcome(outcome, console)
                continue
            console.print("\n" * bool(number) + repr(outcome.result))
            if (simulation := outcome.simulation) is not None:
                console.print(f"\nSimulation: {console.terminal.paint(simulation.verdict.value)}")
                console.print(textwrap.indent(console.terminal.simulation(simulation), "  "))
    return tally.exit_status()
