"""Print `marketplace.json`: a rental marketplace as a birth-death chain.

The state is the number of free listings. At each step either a guest arrives or, with the other
half of the probability, one listing is inspected and freed if it was taken. A guest who sees `s`
free listings of appeal `v` books with probability `v s / (LISTINGS + v s)`. Treatment raises the
appeal. The reward is the probability of a booking.

A treated guest takes a listing that a later guest could have booked. The naive estimate ignores
this, and so overstates the effect.
"""

import json
from fractions import Fraction

LISTINGS = 100
APPEAL = (Fraction(2), Fraction(5, 2))


def arm(appeal: Fraction) -> tuple[list[dict[int, str]], list[str]]:
    """The rows of the transition matrix, without their zeros, and the rewards."""
    rows, rewards = [], []
    for s in range(LISTINGS + 1):
        booked = appeal * s / (LISTINGS + appeal * s) / 2
        freed = Fraction(LISTINGS - s, LISTINGS) / 2
        row = {s - 1: booked, s: 1 - booked - freed, s + 1: freed}
        rows.append({t: str(p) for t, p in row.items() if p})
        rewards.append(str(booked))
    return rows, rewards


if __name__ == "__main__":
    (P0, r0), (P1, r1) = map(arm, APPEAL)
    print('{\n"description": "A rental marketplace with 100 listings; see marketplace.py.",')
    for key, rows in (("P0", P0), ("P1", P1)):
        print(f'"{key}": [\n' + ",\n".join(f"  {json.dumps(row)}" for row in rows) + "\n],")
    print(f'"r0": {json.dumps(r0)},\n"r1": {json.dumps(r1)}\n}}')
