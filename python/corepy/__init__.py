"""CorePy's import paths and dialects, over the package `cellar`."""
