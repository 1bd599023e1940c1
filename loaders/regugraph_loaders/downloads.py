"""Public files by name, fetched once into the user's cache."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from regugraph_loaders.tables import File, checksum
from regugraph_messages import RegugraphError, listing, note

Kind = Literal["genes", "network", "genesets", "study", "probes"]


@dataclass(frozen=True)
class Resource:
    address: str
    terms: str


_GEO, _GEO_TERMS = "https://ftp.ncbi.nlm.nih.gov/geo", "public; cite the accession"
_MSIGDB = "https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2023.2.Hs"
CATALOGUE: dict[Kind, dict[str, Resource]] = {
    "genes": {
        "hgnc": Resource(
            "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/"
            "hgnc_complete_set.txt",
            "free to use",
        ),
    },
    "network": {
        "collectri": Resource(
            "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv?download=1",
            "those of each database that it draws on",
        ),
        "trrust": Resource(
            "https://www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv", "CC BY-SA 4.0"
        ),
    },
    "genesets": {
        "reactome": Resource(
            "https://reactome.org/download/current/ReactomePathways.gmt.zip", "CC0"
        ),
        "msigdb": Resource(
            f"{_MSIGDB}/c2.cp.v2023.2.Hs.symbols.gmt",
            "CC BY 4.0, but KEGG and BioCarta have their own",
        ),
        "hallmark": Resource(f"{_MSIGDB}/h.all.v2023.2.Hs.symbols.gmt", "CC BY 4.0"),
    },
}


def locate(source: File, kind: Kind) -> Path:
    """The file that `source` means: the one at that path, else the public one of that name."""
    if resource := find_resource(source, kind):
        return _cached(resource)
    path = Path(source)
    if kind in CATALOGUE and not path.exists() and re.fullmatch(r"[\w-]+", str(source)):
        raise RegugraphError(
            f"There is no file {source}, and no download of that name. "
            f"These can be downloaded: {listing(CATALOGUE[kind])}."
        )
    return path


def find_resource(source: File, kind: Kind) -> Resource | None:
    """What `locate` would download for `source`."""
    path, name = Path(source), str(source)
    if path.is_file() or (kind == "study" and path.is_dir()):
        return None
    if kind == "study" and re.fullmatch(r"GSE\d+(-GPL\d+)?", name := name.upper()):
        folder = _geo_folder("series", name.partition("-")[0])
        return Resource(f"{folder}/matrix/{name}_series_matrix.txt.gz", _GEO_TERMS)
    if kind == "probes" and re.fullmatch(r"GPL\d+", name := name.upper()):
        return Resource(f"{_geo_folder('platforms', name)}/annot/{name}.annot.gz", _GEO_TERMS)
    return CATALOGUE.get(kind, {}).get(name.lower())


def _geo_folder(section: str, accession: str) -> str:
    """GEO files accessions by the thousand: GSE4183 is in GSE4nnn."""
    return f"{_GEO}/{section}/{accession[:3]}{accession[3:-3]}nnn/{accession}"


def _cached(resource: Resource) -> Path:
    address = _mirrored(resource.address)
    parts = urlsplit(address)
    cache = user_cache_path("regugraph", appauthor=False) / "downloads"
    # A folder for each address, so that a mirror's file is never taken for the original.
    folder = hashlib.sha256(address.encode()).hexdigest()[:12]
    path = Path(os.environ.get("REGUGRAPH_DOWNLOADS") or cache) / folder / Path(parts.path).name
    receipt = path.with_name(f"{path.name}.json")
    if day := _day_fetched(path, receipt):
        note(f"Using {path}, downloaded on {day}; delete it to fetch it again.")
    else:
        from regugraph_loaders.fetching import fetch  # requests is slow to import

        fetch(address, path)
        facts = {"address": resource.address, "sha256": checksum(path), "day": str(date.today())}
        receipt.write_text(json.dumps(facts), encoding="utf-8")
        note(f"Downloaded {path.name} from {parts.hostname}; SHA-256 {facts['sha256']}.")
    note(f"Terms of {path.name}: {resource.terms}.")
    return path


def _mirrored(address: str) -> str:
    """With a mirror, `https://host/path` is at `MIRROR/host/path`, as `wget --mirror` lays it."""
    mirror = os.environ.get("REGUGRAPH_MIRROR", "").strip()
    if not mirror:
        return address
    if not re.fullmatch(r"https?://([^/@\s]+@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/\S*)?", mirror):
        raise RegugraphError(
            "REGUGRAPH_MIRROR must be an address, such as https://example.org/bio."
        )
    parts = urlsplit(address)
    return f"{mirror.rstrip('/')}/{parts.hostname}{parts.path}"


def _day_fetched(path: Path, receipt: Path) -> str | None:
    """None unless the file is there and is still what was downloaded."""
    try:
        facts = json.loads(receipt.read_bytes())
    except (OSError, ValueError):
        return None
    return str(facts["day"]) if path.is_file() and facts["sha256"] == checksum(path) else None
