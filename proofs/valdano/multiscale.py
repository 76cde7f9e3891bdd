"""Section 5, multiscale structures: a blockmodel as a product, with a model in each subset."""

from fractions import Fraction
from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Eq,
    If,
    Lambda,
    Ne,
    Proof,
    Values,
    at,
    between,
    define,
    defined,
    integer,
    lemma,
    substitute,
    sum_constant,
)
from nestsym.claims.matrix_api import (
    block,
    body,
    definition,
    entries_of,
    entry_by_blocks,
    entrywise,
    kron,
    place,
    splits_into_blocks,
)

from .activity_driven import ACTIVE, activity_driven_is_lorentzian
from .blockmodel import ACROSS, A, blockmodel_defined, c, h, k, link, metric, metric_entry, subset
from .blockmodel_spectrum import DEGREES, class_of_metric
from .experiments import PRODUCTS_BY_MPMATH
from .named_models import A_adm, A_cm, a, m, mean_k
from .named_models import k as degree
from .notation import each, i, in_class, j, n
from .products import signs_multiply
from .steps import meaning

n_c = integer("n_c")
# The nodes are numbered subset by subset.
_IN_ORDER = Lambda(i, block(i, n_c))
sbm = define(
    "sbm", substitute(A, {subset: _IN_ORDER, n: c * n_c}), [c, n_c], r"\mathrm{sbm}(#1, #2)"
)
cm = define("cm", substitute(body(A_cm), {n: n_c}), latex=r"\mathrm{cm}")()
adm = define("adm", substitute(A_adm, {n: n_c}), latex=r"\mathrm{adm}")()


def nested_models(random: Random) -> Values:
    subsets, size = random.choice(((2, 1), (2, 2), (2, 3), (3, 2)))
    return {
        c: subsets,
        n_c: size,
        degree: [1] * size,
        a: [Fraction(random.randint(0, 9), 9) for _ in range(size)],
        **{name: Fraction(random.randint(1, 12), 3) for name in (k, h, m)},
        **PRODUCTS_BY_MPMATH,
    }


_TOGETHER = If(Eq(block(i, n_c), block(j, n_c)), k, ACROSS)


@lemma(
    And(c >= 2, n_c >= 1, between(1, i, c * n_c), between(1, j, c * n_c))
    >> Eq(sbm(c, n_c)[i, j], _TOGETHER / n_c)
)
def ordered_link(proof: Proof) -> None:
    inside = (splits_into_blocks.at(k=node, n=c, m=n_c) for node in (i, j))
    entry = proof.apply(link.at(g=_IN_ORDER, n=c * n_c), *inside)
    proof.by(at(sbm), entry, proof.have(Eq(entry.formula.args[1], _TOGETHER / n_c)))


@lemma(And(c >= 2, n_c >= 1) >> defined(sbm(c, n_c)))
def ordered_defined(proof: Proof) -> None:
    proof.apply(blockmodel_defined.at(g=_IN_ORDER, n=c * n_c), proof.have(c * n_c >= 1))


@lemma((c >= 2) >> Eq(sbm(c, 1), metric))
def one_node_per_subset(proof: Proof) -> None:
    with entrywise(proof, sbm(c, 1), metric) as entry:
        entry.by(ordered_link.at(n_c=1), metric_entry.at(mu=i, nu=j))


eq18 = Claim(
    "valdano.18",
    Eq(sbm(c, n_c), kron(sbm(c, 1), cm)),
    given=[c >= 2, n_c >= 1, each(i, n_c, degree(i) > 0)],
    requires=[each(i, n_c, Eq(degree(i), 1))],
    counterexample={c: 2, n_c: 1, k: 1, h: 1, degree: [2]},
    says="A blockmodel is the product of one with a node per subset and a configuration model, if "
    "the latter has unit degrees.",
    cross_check=nested_models,
)


@eq18.proved_by
def _(proof: Proof) -> None:
    total = proof.apply(sum_constant.at(f=degree, c=1, a=1, b=n_c))
    mean_degree = substitute(mean_k, {n: n_c})
    proof.use(proof.have(Eq(mean_degree, 1), definition(mean_k), total), proof.have(c * n_c >= 1))
    with entrywise(proof, sbm(c, n_c), kron(metric, cm)) as entry:
        entry.use(*(entry.apply(splits_into_blocks.at(k=node, n=c, m=n_c)) for node in (i, j)))
        row, column = place(i, n_c), place(j, n_c)
        ones = entry.have(And(Eq(degree(row), 1), Eq(degree(column), 1)))
        laws = entries_of(body(cm), row, column)
        uniform = entry.have(Eq(cm[row, column], 1 / n_c), definition(cm), *laws, ones)
        entry.by(
            entry.have(Eq(_TOGETHER * (1 / n_c), _TOGETHER / n_c)),
            uniform,
            ordered_link.at(),
            entry_by_blocks.at(M=metric, N=cm),
            metric_entry.at(mu=block(i, n_c), nu=block(j, n_c)),
        )
    proof.have(eq18.statement, proof.steps[-1], one_node_per_subset.at())
    for size in (n_c, 1):
        proof.apply(ordered_defined.at(n_c=size))


sbm_adm = define("sbm_adm", kron(sbm(c, 1), adm), [c, n_c], r"\mathrm{sbm}(#1, #2)")

Defines("valdano.19", [sbm_adm], says="A blockmodel with an activity-driven model in its subsets.")

sbm_adm_class = Claim(
    "valdano.sbm-adm-class",
    in_class(sbm_adm(c, n_c), 2 * c, c),
    given=[c >= 2, DEGREES, substitute(ACTIVE, {n: n_c})],
    requires=[Ne(k, ACROSS)],
    counterexample={c: 2, n_c: 2, k: 1, h: 1, m: 1, a: [1, 0]},
    says="The model of Eq. 19 has rank 2c and signature c, whatever that of the blockmodel.",
    cross_check=nested_models,
)


@sbm_adm_class.proved_by
def _(proof: Proof) -> None:
    proof.use(proof.apply(activity_driven_is_lorentzian.at(n=n_c)), meaning(adm))
    outer = proof.apply(class_of_metric.at(N=metric, s=1))
    both = proof.apply(signs_multiply.at(A_1=metric, A_2=adm), outer)
    counted = proof.have(in_class(kron(metric, adm), 2 * c, c), both, outer)
    proof.by(
        proof.apply(ordered_defined.at(n_c=1)), at(sbm_adm), one_node_per_subset.at(), both, counted
    )
