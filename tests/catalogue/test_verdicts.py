"""The whole catalogue, as the command line reports it."""

import pytest

import nestsym
from nestsym.claims.cross_checks import cross_check
from nestsym.kernel.verdicts import Statement

ERRATA = {
    "wu": "5 6 7 15 38 45 46 stop-rule",
    "valdano": "13 34 47 52 60 62 blockmodel-multiplicities class-factorisation "
    "communicability-signature disassortative-2-2 eigenvalues-linear-in-moments generic-4-2 "
    "neutral-implies-rank-1 norms-are-eigenvalues",
}
CENTRAL = {
    "wu": "4 11 17 18 19 20 29 30 33 34 39 40 lemma-1 theorem-2-uniqueness mem-closed-form "
    "block-procedure lower-hull same-limit",
    "valdano": "12 15 22 23 reduced-spectrum matrix-function",
}
# The other claims that the papers make in prose.
PROSE = {
    "wu": "mem-survival gamma-limit model-a vanishing-count",
    "valdano": "low-rank-classes attractiveness-class simplicial-threshold blockmodel-class "
    "eigenvector-lift quadratic-example f-block-split internal-symmetry "
    "external-symmetry adm-to-sbm product-spectrum sbm-adm-class communicability-rank "
    "cm-communicability-proportional",
}


def ids(names):
    return {f"{paper}.{name}" for paper, listed in names.items() for name in listed.split()}


def having(verified, *verdicts):
    return {name: row for name, row in verified.items() if row["verdict"] in verdicts}


def test_every_numbered_equation_has_an_entry(verified):
    numbered = {name for name in verified if name.partition(".")[2].isdigit()}
    assert numbered == {f"wu.{k}" for k in range(1, 66)} | {
        f"valdano.{k}" for k in range(1, 69) if k != 50
    }


def test_the_prose_claims_have_entries(verified):
    assert ids(PROSE) <= verified.keys()


def test_everything_is_settled(verified):
    assert {name: row["reason"] for name, row in verified.items() if not row["ok"]} == {}


def test_the_central_results_are_proved(verified):
    assert ids(CENTRAL) <= having(verified, "proved").keys()


def test_the_errata_and_their_corrections(verified):
    refuted = having(verified, "refuted")
    assert refuted.keys() == ids(ERRATA)
    for name, row in refuted.items():
        assert row["counterexample"] is not None
        assert row["correction"] == f"{name}.corrected"
        assert verified[row["correction"]]["verdict"] == "proved"


def test_an_erratum_shows_two_known_sides_that_differ(explained):
    sides = {claim.id: claim.sides for claim in explained if claim.sides}
    assert {"valdano.34", "valdano.norms-are-eigenvalues"} <= sides.keys()
    for name, (left, right) in sides.items():
        assert left != right and "?" not in left + right, name


def test_a_conditional_entry_names_its_condition_and_where_it_is_needed(verified):
    conditional = having(verified, "conditional")
    assert conditional["wu.44"]["requires"] == ["Delta(k + 1) > 0"]
    assert all(row["requires"] and row["counterexample"] for row in conditional.values())


def test_every_theorem_is_cross_checked_to_50_digits(verified):
    for name, row in having(verified, "proved", "conditional").items():
        assert row["cross_check"]["cases"] >= 3, name
        assert row["cross_check"]["digits"] == 50, name


def test_the_cross_check_of_eq_10_finds_the_parameters_that_it_states():
    # The equivalence would also pass if both of its sides were false.
    claim = nestsym.claim("valdano.10")
    for side in claim.statement.args:
        report = cross_check(Statement(claim.provable.hypotheses, side), claim.cross_check, 50)
        assert report.disagreement is None and report.cases == 8


def test_slow_convergence_is_reported_apart_with_the_digits_reached(verified):
    report = verified["wu.lower-hull"]["cross_check"]
    assert report["slow_cases"] > 0
    assert 3 <= report["slow_digits"] < 50


@pytest.mark.parametrize("name", ["wu.11", "wu.17", "wu.20", "wu.29", "wu.30", "valdano.22"])
def test_closed_forms_are_derived(verified, name):
    assert verified[name]["derived"]


def test_a_result_lists_what_it_rests_on(verified):
    assert "wu.4" in verified["wu.11"]["uses"]
    assert "Monotone convergence theorem" in verified["wu.lemma-1"]["cites"]
    assert verified["wu.4"]["cites"] == []
