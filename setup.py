from Cython.Build import cythonize
from setuptools import setup

setup(
    ext_modules=cythonize(
        "spacy_guspee/**/*.pyx",
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
        },
    )
)
