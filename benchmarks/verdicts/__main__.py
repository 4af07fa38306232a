"""Print a Markdown table of how often the verdicts are false, and of their power."""

import argparse

from benchmarks.verdicts.scenarios import SCENARIOS
from benchmarks.verdicts.simulation import NULL_DRAWS, Rates, Scenario, measure

HEADER = "| Evidence | Draws | False verdicts | Any false claim | Power |\n|---|--:|--:|--:|--:|"


def row(scenario: Scenario, rates: Rates) -> str:
    draws, power = f"{NULL_DRAWS}", "–"
    if rates.power is not None:
        draws, power = f"{NULL_DRAWS} + {scenario.power_draws}", f"{rates.power:.0%}"
    return f"| {scenario.evidence} | {draws} | {rates.false:.1%} | {rates.any_false:.1%} | {power} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the draws")
    parser.add_argument("words", nargs="*", help="only the rows whose name holds one of these")
    args = parser.parse_args()
    print(HEADER)
    for scenario in SCENARIOS:
        if not args.words or any(word in scenario.evidence for word in args.words):
            print(row(scenario, measure(scenario, args.seed)), flush=True)


if __name__ == "__main__":
    main()
