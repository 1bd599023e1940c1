"""Each writing command, stopped at seeded moments. `--faults N` stops it N times in each way."""

import os
import random
import signal
import subprocess
import sys
import threading

import pytest

import regugraph
from tests import portable, small_study
from tests.history.relay import Relay
from tests.small_study import FIRST, LATER, NAME, TRUTH, sheet

COMMANDS = {
    "load genes": "load genes genes.tsv",
    "load network": "load network network.csv --name net --replace",
    "load genesets": "load genesets sets.csv --name sets --replace",
    "load study": f"load study {NAME} matrix.csv --samples sheet.csv --replace",
    "load alterations": f"load alterations {NAME} mutations.maf --whole-exome",
    "subtype": f"subtype {NAME} --k 2",
    "pathways": f"pathways {NAME} --case tumour --control healthy --top 10",
    "validate": f"validate {NAME} --analysis subtypes --repeats 2",
    "add": f"add {NAME} later.csv",
    "remove": f"remove sample {FIRST[0]} --yes",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    TRUTH.network.iloc[5:].to_csv(folder / "network.csv", index=False)
    TRUTH.genesets.iloc[5:].to_csv(folder / "sets.csv", index=False)
    TRUTH.expression.to_csv(folder / "matrix.csv")
    TRUTH.expression[LATER].to_csv(folder / "later.csv")
    sheet(TRUTH.expression.columns).to_csv(folder / "sheet.csv", index=False)
    genes = [f"{gene}\t{number}" for number, gene in enumerate(TRUTH.expression.index, start=1)]
    (folder / "genes.tsv").write_text("\n".join(["symbol\tentrez_id", *genes, "SIM-NEW\t9999"]))
    (folder / "mutations.maf").write_text("Hugo_Symbol\tTumor_Sample_Barcode\nSIM-R01\tT01\n")
    return folder


def through(relay, server):
    names = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD")
    return dict(zip(names, (relay.uri, server.username, server.password), strict=True))


def signalled(number, arguments, server, moment):
    """Run the command as a process, and send it a signal at the moment."""
    relay = Relay(server.uri, moment, lambda: process.send_signal(number))
    with relay:
        process = subprocess.Popen(
            [sys.executable, "-m", "regugraph", *arguments],
            env=os.environ | through(relay, server),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            # A test run in the background would pass on that it ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        return process.communicate(timeout=120)[1]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_stopped_command_leaves_the_old_state_or_the_new(
    command, small, small_export, server, cli, files, monkeypatch, request
):
    monkeypatch.chdir(files)
    arguments, before = COMMANDS[command].split(), portable.census(small)
    with Relay(server.uri) as relay:
        assert cli(*arguments, env=through(relay, server)).exit_code == 0
    after, messages = portable.census(small), relay.messages
    assert after != before

    draw = random.Random(command)
    faults = [signal.SIGKILL, "drop"] + [signal.SIGINT] * (command in ("subtype", "add"))
    portable.restore(small, small_export)
    for fault in faults * request.config.getoption("faults"):
        moment = draw.randint(messages // 4, messages)
        if fault == "drop":
            with Relay(server.uri, moment) as relay:
                said = cli(*arguments, env=through(relay, server)).stderr
        else:
            said = signalled(fault, arguments, server, moment)
        assert "Traceback" not in said
        regugraph.load_network(TRUTH.network.iloc[:9], name="next")  # waits for the lock, sweeps
        regugraph.remove("network", "next")
        assert regugraph.query("MATCH (n:Unpublished) RETURN n").empty
        state = portable.census(small)
        assert state in (before, after), (fault, moment)
        if state == after:
            portable.restore(small, small_export)
    assert cli(*arguments).exit_code == 0
    assert portable.census(small) == after


def test_writers_take_turns_and_a_reader_never_sees_half(small):
    patients = len(regugraph.show("subtypes", NAME))
    writers = [
        threading.Thread(target=small_study.add, args=[["T27", "T28"]]),
        threading.Thread(target=small_study.add, args=[["T29", "T30"]]),
        threading.Thread(target=regugraph.refit, args=[NAME], kwargs={"analysis": "subtypes"}),
    ]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        seen = regugraph.show("subtypes", NAME)
        assert len(seen) - patients in (0, 2, 4) and seen["subtype"].notna().all()
    assert len(regugraph.show("subtypes", NAME)) == patients + 4
    assert len(regugraph.runs(NAME)) == 3
