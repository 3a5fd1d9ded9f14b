import math

Z_95 = 1.959963984540054


def wilson(successes: int, trials: int) -> dict[str, float]:
    """A share with its 95% Wilson interval."""
    share, spread = successes / trials, Z_95**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    reach = Z_95 * math.sqrt(share * (1 - share) / trials + spread / (4 * trials)) / (1 + spread)
    return {"value": share, "low": round(max(0.0, centre - reach), 6), "high": round(min(1.0, centre + reach), 6)}
