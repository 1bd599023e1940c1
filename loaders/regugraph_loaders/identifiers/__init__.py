"""Gene identifiers: one resolver for matrices, networks, gene sets and alterations."""

from regugraph_loaders.identifiers.resolver import Resolution, Resolver
from regugraph_loaders.identifiers.stored import require_known_genes, stored_resolver

__all__ = ["Resolution", "Resolver", "require_known_genes", "stored_resolver"]
