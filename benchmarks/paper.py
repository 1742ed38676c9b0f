"""The paper's model, type by type. It has no randomness, so one run is enough."""

import resource
from time import perf_counter

from .experiment import Setup, percent, predict, print_table, scores, train


def main() -> None:
    for prototypes in (False, True):
        start = perf_counter()
        nlp = train(Setup(database=1, prototypes=prototypes, preset="paper"), seed=0)
        print(f"Prototypes: {prototypes}. Trained in {perf_counter() - start:.1f} s.\n")
        rows = [
            [name, *percent(c.recall, c.precision, c.f1)]
            for name, c in scores(predict(nlp)).items()
        ]
        print_table(["Type", "Recall", "Precision", "F1"], rows)
    print(
        f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB (Linux)"
    )


if __name__ == "__main__":
    main()
