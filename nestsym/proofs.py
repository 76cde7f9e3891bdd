"""In a checkout, makes the top-level `proofs/` folder importable as `nestsym.proofs`.

An installed wheel holds a real package of that name, which takes precedence over this module.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "proofs")]
