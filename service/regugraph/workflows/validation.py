"""`validate`: how well a study's current analyses stand up to resampling."""

import pandas as pd

from regugraph.workflows.analyses import validate_run
from regugraph.workflows.connection import connect
from regugraph_cypher.locks import study_lock
from regugraph_cypher.runs import chosen_runs
from regugraph_cypher.studies import find_study
from regugraph_messages import RegugraphError, UnavailableError, note, warn


def validate(
    study: str, *, analysis: str | None = None, repeats: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """Resample each current subtypes run and cross-validate each pathways run, or one `analysis`.

    The results are stored with the runs, and returned one under another.
    """
    graph = connect()
    results, refusals = {}, []
    with study_lock(graph, study):
        for run in chosen_runs(graph, find_study(graph, study), analysis):
            note(f'Validating "{run.analysis}".')
            try:
                results[run.analysis] = validate_run(graph, run, repeats=repeats, seed=seed)
            except UnavailableError:
                raise  # the server's failure says nothing of this analysis
            except RegugraphError as error:
                refusals.append(f'"{run.analysis}" was not validated. {error}')
    if not results:
        raise RegugraphError(" ".join(refusals))
    for refusal in refusals:
        warn(refusal)
    nullable = {name: table.convert_dtypes() for name, table in results.items()}
    return pd.concat(nullable, names=["analysis"]).reset_index(level=0).reset_index(drop=True)
