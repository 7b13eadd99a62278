"""How closely `glass` agrees with Mitsuba: python -m tests.speed.synthesis_oracle"""

import argparse

from sirr_bench.data.synthesis.variants import working_variant
from tests.data.synthesis.oracle import CASES, agreement, photographs

TARGET = 42

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=128)
    parser.add_argument("--samples", type=int, default=4096)
    given = parser.parse_args()
    print(f"{working_variant()}, {given.samples} samples, {given.size} px; the target is {TARGET} dB\n")
    print("| scene | transmission | reflection |\n|---|---|---|")
    lowest = float("inf")
    for seed, (name, glass) in enumerate(CASES.items()):
        scores = agreement(glass, *photographs(given.size, seed), seed, samples=given.samples)
        print(f"| {name} | {scores[0]:.1f} | {scores[1]:.1f} |", flush=True)
        lowest = min(lowest, *scores)
    raise SystemExit(int(lowest < TARGET))
