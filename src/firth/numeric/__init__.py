"""Kernels that know no linguistics."""
