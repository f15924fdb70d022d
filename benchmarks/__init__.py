"""Timings and long statistical checks, off the build path. See docs/speed.md."""
