"""The keys that can be worked out from a name. Every other node's key is given by its change."""


def entity_key(name: str) -> str:
    """The key of a gene, complex, family or chemical, which all loads share."""
    return f"entity/{name}"
