"""Damages small study files at random, and reports any traceback or hang in their readers.

python -m benchmarks.fuzz_studies [--cases 20000] [--seed 0]
"""

import argparse
import gzip
import io
import logging
import random
import signal
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies import prepare_samples, prepare_study
from regugraph_loaders.studies.contrasts import read_contrast
from regugraph_messages import RegugraphError
from tests.studies import files

Reader = Callable[[Path], object]

SECONDS_A_CASE = 20
TOKENS = [
    *(bytes([mark]) for mark in b"\t\n\r,;\"'#!^=/ .-0\0\xff"),
    *(word.encode() for word in ["NA", "inf", "1e999", "gene", "sample", "group", "²", "///"]),
]


def saved(write: Callable[[io.BytesIO], object]) -> bytes:
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def originals() -> list[tuple[Reader, bytes]]:
    matrix, counts, sheet = files.log_matrix(), files.count_matrix(12, 3), files.sheet()
    probes = {gene: gene for gene in files.GENES}
    of_counts = prepare_study(counts).preparation
    texts: dict[Reader, list[str | bytes]] = {
        prepare_study: [
            files.tsv(matrix),
            matrix.T.assign(group=files.GROUPS).to_csv(sep=";", decimal=","),
            counts.to_csv(quoting=2, index_label=False),
            files.gct(matrix),
            *(
                write(matrix, files.GROUPS)
                for write in (files.series_matrix, files.soft_family, files.gds)
            ),
            gzip.compress(matrix.to_csv().encode()),
            saved(matrix.to_excel),
            saved(matrix.to_parquet),
        ],
        lambda path: prepare_samples(of_counts, path): [
            files.tsv(counts["S00"], header=False),
            "N_unmapped\t1\t1\t1\n" + files.tsv(counts, header=False),
        ],
        lambda path: prepare_study(matrix, samples=path, control="normal"): [
            sheet.to_csv(index=False),
            "6 2 1\n# tumor normal\n0 0 0 1 1 1\n",
            files.series_matrix(matrix[:0], files.GROUPS),
        ],
        lambda path: prepare_study(matrix, probes=path): [
            files.platform_annotation(probes),
            pd.Series(probes, name="symbol").to_csv(),
        ],
        lambda path: read_contrast(path, None, Resolver()): [
            files.deseq2(60).round(3).to_csv(),
            files.tsv(files.deseq2(60)["stat"].round(2), header=False),
        ],
    }
    return [
        (reader, text.encode() if isinstance(text, str) else text)
        for reader, of_reader in texts.items()
        for text in of_reader
    ]


def damaged(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 4)):
        # Mostly near the top, where the structure is.
        start = int(len(content) * chance.random() ** 2)
        end = start + chance.choice([0, 1, 1, 3, 10, 60, len(content)])
        patch = chance.choice([b"", chance.choice(TOKENS), content[start:end] * 2])
        content = content[:start] + patch + content[end:]
    return content


def hang(*_: object) -> None:
    raise AssertionError(f"no answer in {SECONDS_A_CASE} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    signal.signal(signal.SIGALRM, hang)
    chance, cases, outcomes = random.Random(options.seed), originals(), Counter[str]()
    with TemporaryDirectory() as folder:
        path = Path(folder, "file.txt")
        for _ in range(options.cases):
            reader, content = chance.choice(cases)
            path.write_bytes(damaged(content, chance))
            signal.alarm(SECONDS_A_CASE)
            try:
                reader(path)
                outcomes["read"] += 1
            except RegugraphError:
                outcomes["refused"] += 1
            except Exception:
                outcomes["failed"] += 1
                print(path.read_bytes()[:300], traceback.format_exc(), sep="\n")
            signal.alarm(0)
    print(dict(outcomes))
    raise SystemExit(outcomes["failed"] > 0)


if __name__ == "__main__":
    main()
