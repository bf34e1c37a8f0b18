"""Score artifacts from many devices in one place, against references that stay private.

Usage: python scoring_service.py DATASETS_DIR [PORT]
"""

import sys
from collections.abc import Callable
from pathlib import Path

import anyio
import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from omnibench_scorer import InputError, diff, score
from omnibench_spec import MANIFEST_FILE, Document, Result, document_chunks, read_manifest, read_references

MAX_BODY_BYTES = 32 * 2**20


class Comparison(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    baseline: msgspec.Raw
    candidate: msgspec.Raw
    margin: float = 0.5
    max_distance: float | None = None
    max_slowdown: float | None = None


def without_references(result: Result) -> Result:
    """Missed terms are the only words of the references that a result holds."""
    if result.accuracy is None or result.accuracy.terms is None:
        return result
    terms = msgspec.structs.replace(result.accuracy.terms, missed=[])
    return msgspec.structs.replace(result, accuracy=msgspec.structs.replace(result.accuracy, terms=terms))


def compare(body: bytes) -> Document:
    try:
        limits = msgspec.structs.asdict(msgspec.json.decode(body, type=Comparison))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            f"The body must be a JSON object with a baseline and a candidate: {error}."
        ) from None
    return diff(bytes(limits.pop("baseline")), bytes(limits.pop("candidate")), **limits)


async def read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"The body is larger than the limit of {MAX_BODY_BYTES >> 20} MiB.")
    return bytes(body)


def make_app(folder: Path) -> Starlette:
    """Serves each dataset folder in `folder` under its name. It needs no audio."""
    folders = sorted(path.parent for path in folder.glob(f"*/{MANIFEST_FILE}"))
    datasets = {path.name: (read_manifest(path), read_references(path)) for path in folders}
    scorers = anyio.CapacityLimiter(2)  # more threads would only hold more results in memory

    async def answer(request: Request, work: Callable[[bytes], Document]) -> Response:
        body = await read_body(request)
        content = await anyio.to_thread.run_sync(
            lambda: b"".join(document_chunks(work(body))), limiter=scorers
        )
        return Response(content, media_type="application/json")

    async def list_datasets(request: Request) -> Response:
        return JSONResponse({name: msgspec.to_builtins(m.dataset) for name, (m, _) in datasets.items()})

    async def score_artifact(request: Request) -> Response:
        if request.path_params["name"] not in datasets:
            raise HTTPException(404, "There is no such dataset. GET /datasets lists them.")
        manifest, references = datasets[request.path_params["name"]]
        rules = request.query_params.get("normalizer", "standard")
        return await answer(
            request, lambda body: without_references(score(manifest, references, body, normalizer=rules))
        )

    async def diff_results(request: Request) -> Response:
        return await answer(request, compare)

    async def refuse(request: Request, error: Exception) -> Response:
        status, message = (
            (error.status_code, error.detail) if isinstance(error, HTTPException) else (422, str(error))
        )
        return JSONResponse({"error": message}, status)

    routes = [
        Route("/datasets", list_datasets),
        Route("/datasets/{name}/score", score_artifact, methods=["POST"]),
        Route("/diff", diff_results, methods=["POST"]),
    ]
    return Starlette(routes=routes, exception_handlers={InputError: refuse, HTTPException: refuse})


if __name__ == "__main__":
    port = int(sys.argv[2]) if sys.argv[2:] else 8000
    uvicorn.run(
        make_app(Path(sys.argv[1])), host="127.0.0.1", port=port, limit_concurrency=64, access_log=False
    )
