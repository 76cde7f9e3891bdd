"""Published packages as functions for `nestsym audit`; docs/regression.md has the results."""


def econcomplex_defaults(matrix):
    import econcomplex

    return econcomplex.fitness_complexity(matrix)


def econcomplex_without_rca(matrix):
    import econcomplex

    return econcomplex.fitness_complexity(matrix, use_rca=False)


def econcomplex_converged(matrix):
    import econcomplex

    return econcomplex.fitness_complexity(matrix, use_rca=False, iterations=10_000)


def fermi_defaults(matrix):
    from fermi import efc

    return efc(matrix).get_fitness_complexity()


def networkx_communicability(matrix):
    import networkx

    return networkx.communicability(networkx.from_numpy_array(matrix))


def networkx_communicability_exp(matrix):
    import networkx

    return networkx.communicability_exp(networkx.from_numpy_array(matrix))
