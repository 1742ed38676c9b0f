import os

from Cython.Build import cythonize
from setuptools import Extension, setup

# Cython's runtime is most of each module, so it is compiled once for all of them.
SHARED = "spacy_guspee.kernels._cython"

if __name__ == "__main__":  # Cython's worker processes import this file
    cores = os.process_cpu_count()
    # Debug information slows the compiler. With CFLAGS set, the choice is the user's.
    flags = [] if os.name == "nt" or "CFLAGS" in os.environ else ["-g0"]
    setup(
        ext_modules=cythonize(
            [
                Extension(SHARED, [], extra_compile_args=flags),
                Extension("*", ["spacy_guspee/**/*.pyx"], extra_compile_args=flags),
            ],
            nthreads=cores,
            shared_utility_qualified_name=SHARED,
            compiler_directives={
                "language_level": 3,
                "boundscheck": False,
                "wraparound": False,
                "initializedcheck": False,
                "cdivision": True,
            },
        ),
        options={"build_ext": {"parallel": cores}},
    )
