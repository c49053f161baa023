"""Executes pages in Jupyter kernels, and stores their results with all that they depend on."""
