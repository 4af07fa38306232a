"""Time each feature beside its peer, each in a process of its own, and print a Markdown table."""

import argparse
import multiprocessing
import secrets
import tempfile
from concurrent.futures import ProcessPoolExecutor

from benchmarks.harness import CASES
from benchmarks.measure import measure


def alone(*args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *args).result()


def seconds(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s" if value < 999.5 else f"{value:,.0f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose name holds one of these")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="of the inputs; new each time")
    args = parser.parse_args()
    print(f"Seed {args.seed}.\n")
    print("| Case | mccstats | MB | Peer | Its time | MB | Speed-up | Target |\n|---|--:|--:|---|--:|--:|--:|---|")
    for name, case in CASES.items():
        if args.words and not any(word in name for word in args.words):
            continue
        with tempfile.TemporaryDirectory() as folder:
            (ours, our_memory), (peer, peer_memory) = (
                alone(name, side, args.seed, folder) for side in ("ours", "peer")
            )
        ratio = peer / ours
        verdict = f"{case.target:.3g}×{'' if ratio >= case.target else ', **missed**'}" if case.target else ""
        cells = [name, seconds(ours), f"{our_memory:.0f}", case.peer, seconds(peer), f"{peer_memory:.0f}"]
        print("|", " | ".join([*cells, f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.2g}×", verdict]), "|", flush=True)


if __name__ == "__main__":
    main()
