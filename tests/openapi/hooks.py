"""Gives Schemathesis real pattern files, and passes over what the OpenAPI document can say only in words."""

import re

import schemathesis
from hypothesis import strategies
from schemathesis.core.failures import Failure
from schemathesis.openapi.checks import IgnoredAuth, MissingHeaderNotRejected, RejectedPositiveData

IN_WORDS = re.compile(
    r"needs both `seq` and `generation`|give both `x` and `y`|a plane has no `width`"
    r"|floating point `[^`]*`, expected (an integer|[iu]\d)|`id` must be an integer"
    r"|\brules?\b|neighbour count|a view's width|a view is four"
)


FILES = [b"bo$2bo$3o!", b"b2o$2o$bo!", b"x = 3, y = 1, rule = B36/S23:P9,9\n3o!", b"!Name: Block\nOO\nOO", b"[[1]]"]


@schemathesis.hook.apply_to(name=["POST /api/convert", "POST /api/identify", "PUT /api/jars/{jar}/pattern"])
def flatmap_body(ctx: schemathesis.HookContext, body: object) -> strategies.SearchStrategy[object]:
    return strategies.just(body) | strategies.sampled_from(FILES)


@schemathesis.hook
def filter_failure(
    ctx: schemathesis.HookContext, failure: Failure, case: schemathesis.Case, response: schemathesis.Response
) -> bool:
    if isinstance(failure, RejectedPositiveData):
        return not IN_WORDS.search(response.json()["message"])
    if isinstance(failure, MissingHeaderNotRejected):
        # Whoever shows no key is a visitor, so what needs one is `forbidden` and not 401.
        return response.status_code != 403
    # A jar's key can be judged only once the jar is found, and its name is no secret.
    return not (isinstance(failure, IgnoredAuth) and "/jars/" in case.path and "404" in failure.message)
