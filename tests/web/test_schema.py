"""Schemathesis makes requests from the OpenAPI schema. REGUGRAPH_EXAMPLES makes the run longer."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from regugraph.web.refusals import FAULT

EXAMPLES = int(os.environ.get("REGUGRAPH_EXAMPLES", 10))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def described(service, study):
    yield schemathesis.openapi.from_dict(service.client.get("/openapi.json").json())
    for job in service.client.get("/api/jobs").json():
        assert service.wait(job["id"])["error"] != FAULT, job


schema = schemathesis.pytest.from_fixture("described")


@schema.parametrize()
@settings(
    max_examples=EXAMPLES,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_no_request_makes_a_server_error(case, service, study):
    def send():
        headers = {"Authorization": f"Bearer {service.token}"}
        case.call_and_validate(base_url=service.url, headers=headers, checks=CHECKS, timeout=300)

    send()
    # A made-up study is refused at once, so ask the same of the one that exists.
    for part in (case.query, case.body):
        if isinstance(part, dict) and "study" in part:
            part["study"] = study
            send()
