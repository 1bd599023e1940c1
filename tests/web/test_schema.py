"""Schemathesis makes requests from the OpenAPI schema. REGUGRAPH_EXAMPLES makes the run longer."""

import os
from collections import Counter

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from regugraph.web.refusals import FAULT

EXAMPLES = int(os.environ.get("REGUGRAPH_EXAMPLES", 4))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_no_request_makes_a_server_error(service, study):
    described = service.client.get("/openapi.json").json()
    del described["security"]  # or most invalid requests would only leave out the token
    headers, outcomes = {"Authorization": f"Bearer {service.token}"}, Counter()

    def send(case):
        response = case.call_and_validate(service.url, headers=headers, checks=CHECKS, timeout=300)
        outcomes[response.status_code] += 1
        if response.status_code == 202:
            job = service.wait(response.json()["id"])
            assert job["error"] != FAULT, service.log.read_text()
            outcomes[job["state"]] += 1

    def attempt(case):
        send(case)
        # A made-up study is refused at once, so ask the same of the one that exists.
        for part in (case.query, case.body):
            if isinstance(part, dict) and "study" in part and len(part) > 1:
                part["study"] = study
                if case.path == "/api/validate":
                    part["repeats"] = 2
                send(case)

    briefly = settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck
    )
    for found in schemathesis.openapi.from_dict(described).get_all_operations():
        operation = found.ok()
        can_be_wrong = operation.body or operation.query
        for mode in GenerationMode if can_be_wrong else [GenerationMode.POSITIVE]:
            cases = operation.as_strategy(generation_mode=mode)
            briefly(given(cases)(lambda case: attempt(case)))()

    print(dict(outcomes))
    assert outcomes.keys() >= {200, 202, 404, 422}
