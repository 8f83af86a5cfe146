"""One benchmark a module, in a folder for what it measures. Its `measure()` returns its figures."""

from harness import ROOT

PLOTS = ROOT / "docs" / "images"
