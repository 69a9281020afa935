"""The scroll unit of Windows and Linux."""

NOTCH = 120


def notches(amount: int) -> int:
    """The nearest whole number of them, with the amount's sign. Any amount but zero moves at least one."""
    count = max((abs(amount) + NOTCH // 2) // NOTCH, 1) if amount else 0
    return count if amount > 0 else -count
