"""Which citations each module enters."""

from nestsym.kernel.citations import CITATIONS


def _module(citation):
    """Through the cache and any `partial` around the formula."""
    function = citation.formula.__wrapped__
    while hasattr(function, "func"):
        function = function.func
    return function.__module__.rpartition(".")[2]


def citations_of(*modules):
    names = [name for name, citation in CITATIONS.items() if _module(citation) in modules]
    assert {_module(CITATIONS[name]) for name in names} == set(modules)
    return names
