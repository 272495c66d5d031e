"""Templates, samples and built assets."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
STATIC = Path(__file__).parent / "static"
SAMPLES = Path(__file__).parent / "samples"
