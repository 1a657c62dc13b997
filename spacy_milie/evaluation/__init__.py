"""Benchmark readers, the three metrics, and the checks on our own labels."""
