"""Runs under load: their rates, their limits, and the capacity that several of them show."""
