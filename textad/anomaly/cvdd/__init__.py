"""CVDD (Ruff et al., ACL 2019): the network, its training, and its contexts as themes."""
