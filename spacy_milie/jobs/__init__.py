"""Whole runs from files to an output: in this process, in several, or on Ray."""
