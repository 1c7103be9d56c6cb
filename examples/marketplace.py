"""Print `marketplace.json`: a rental marketplace as a birth-death chain.

The state is the number of free listings. At each step either a guest arrives or, with the other
half of the probability, one listing is inspected and freed if it was taken. A guest who sees `s`
free listings of appeal `v` books with probability `v s / (listings + v s)`. Treatment raises the
appeal. The reward is the probability of a booking.

A treated guest takes a listing that a later guest could have booked. The naive estimate ignores
this, and so overstates the effect.

With `--log STEPS` it prints one trajectory of the experiment, in which a booking pays 1.
"""

import argparse
import json
import random
from fractions import Fraction

APPEAL = (Fraction(2), Fraction(5, 2))


def moves(listings: int, appeal: Fraction, s: int) -> tuple[Fraction, Fraction]:
    """The probabilities that a listing is booked, and that one is freed."""
    return appeal * s / (listings + appeal * s) / 2, Fraction(listings - s, listings) / 2


def arm(listings: int, appeal: Fraction) -> tuple[list[dict[int, str]], list[str]]:
    """The rows of the transition matrix, without their zeros, and the rewards."""
    rows, rewards = [], []
    for s in range(listings + 1):
        booked, freed = moves(listings, appeal, s)
        row = {s - 1: booked, s: 1 - booked - freed, s + 1: freed}
        rows.append({t: str(p) for t, p in row.items() if p})
        rewards.append(str(booked))
    return rows, rewards


def print_model(listings: int) -> None:
    """Print the model, as JSON."""
    (P0, r0), (P1, r1) = (arm(listings, appeal) for appeal in APPEAL)
    print(
        f'{{\n"description": "A rental marketplace with {listings} listings; see marketplace.py.",'
    )
    for key, rows in (("P0", P0), ("P1", P1)):
        print(f'"{key}": [\n' + ",\n".join(f"  {json.dumps(row)}" for row in rows) + "\n],")
    print(f'"r0": {json.dumps(r0)},\n"r1": {json.dumps(r1)}\n}}')


def print_log(listings: int, steps: int) -> None:
    """Print a seeded trajectory, as CSV. It starts at the likeliest state."""
    chances = [
        [tuple(map(float, moves(listings, v, s))) for v in APPEAL] for s in range(listings + 1)
    ]
    s = next(s for s, arms in enumerate(chances) if sum(b - f for b, f in arms) >= 0)
    rng = random.Random(0)
    print("state,treatment,reward,next_state")
    for _ in range(steps):
        treated, u = int(rng.random() < 0.5), rng.random()
        booked, freed = chances[s][treated]
        following = s - 1 if u < booked else s + 1 if u < booked + freed else s
        print(f"{s},{treated},{int(u < booked)},{following}")
        s = following


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listings", type=int, default=100)
    parser.add_argument("--log", type=int, metavar="STEPS")
    args = parser.parse_args()
    if args.log:
        print_log(args.listings, args.log)
    else:
        print_model(args.listings)
