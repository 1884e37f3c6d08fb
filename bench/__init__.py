"""Measures fabricmap beside the rdma-core tools. Run it with ./dev bench."""
