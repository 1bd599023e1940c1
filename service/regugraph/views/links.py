"""Where links lead: within the report, and to PubMed."""

from hashlib import sha256
from urllib.parse import quote


def anchor(kind: str, name: object) -> str:
    """An id for any name, whatever its characters."""
    return f"{kind}-{sha256(str(name).encode()).hexdigest()[:12]}"


def sample_link(name: object) -> str:
    return f"#{anchor('sample', name)}"


def paper_link(pmid: object) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{quote(str(pmid), safe='')}/"
