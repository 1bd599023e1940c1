import os
import subprocess
import sys


def run(*arguments, **environment):
    command = [sys.executable, "-X", "importtime", "-m", "regugraph", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_help_imports_no_numerical_library_or_driver():
    result = run("--help")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported and "subtype" in result.stdout
    assert not imported & {"numpy", "pandas", "neo4j", "fastapi", "matplotlib"}


def test_a_problem_is_a_message_and_wrong_usage_exits_with_2(cli):
    result = run("status", NEO4J_URI="localhost:7687")
    assert (result.returncode, result.stdout) == (1, "")
    assert "bolt://host:7687" in result.stderr and "Traceback" not in result.stderr
    assert cli("status", "--format", "xml").exit_code == 2
