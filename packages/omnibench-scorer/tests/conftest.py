import hashlib

import pytest
from msgspec.structs import replace

import omnibench_spec as spec

VERSION = spec.SCHEMA_VERSION
REFERENCES = {
    "truth": lambda name, text: spec.TruthReference(
        schema_version=VERSION, id=name, text=text, terms=[], markup=None
    ),
    "consensus": lambda name, text: spec.ConsensusReference(schema_version=VERSION, id=name, text=text),
    "answer": lambda name, text: spec.AnswerReference(
        schema_version=VERSION, id=name, text=text, alternatives=None, match=None
    ),
    "none": lambda name, text: spec.NoReference(schema_version=VERSION, id=name),
}


def record(name, row):
    phase = {"phase": row["phase"]} if "phase" in row else {}
    if row.get("text", "") is None:
        return spec.ErrorRecord(id=name, kind=row.get("kind", "exception"), message="Boom", **phase)
    native = {field: row.get(field) for field in spec.BackendNative.__struct_fields__}
    return spec.SampleRecord(
        id=name,
        text=row.get("text", ""),
        latency_s=row.get("latency_s", 100.0),
        backend_native=spec.BackendNative(**native) if any(v is not None for v in native.values()) else None,
        **phase,
    )


@pytest.fixture
def scripted():
    """Makes the three arguments of `score` from one dict a sample. A `text` of None is a failure."""

    def make(rows, kind="truth", modality="asr", soc="Example"):
        names, digest = [f"s{number:04}" for number in range(len(rows))], hashlib.sha256().hexdigest()
        samples = [
            spec.AudioInput(
                id=n,
                path="audio/a.wav",
                sha256=digest,
                duration_s=r.get("duration_s", 1.0),
                speaker=r.get("speaker"),
                language=None,
                tags=None,
            )
            if modality == "asr"
            else spec.prompt_input(n, r.get("prompt", "?"), prefix_group=r.get("group", "g"))
            for n, r in zip(names, rows, strict=True)
        ]
        mode = "shared_prefix_cold_warm" if any("phase" in row for row in rows) else "ordinary"
        task = spec.Task(id="test.v1", modality=modality, language="en", mode=mode, max_tokens=None)
        source = spec.Source(credit=None, conversions=[], skipped=0)
        manifest = spec.Manifest(
            schema_version=VERSION,
            task=task,
            dataset=spec.dataset_id(samples),
            source=source,
            samples=samples,
        )
        identity = spec.Identity(
            model=spec.Model(id="m", revision=None, quantization=None),
            backend=None,
            hardware=spec.Hardware(soc=soc, mem_gb=None, cores=None, accelerator=None),
            os=None,
            task=task,
            dataset=manifest.dataset,
            run_profile=spec.DecodeProfile(decode={}),
        )
        profile = spec.RunProfile(warmup=0, all_cold=False, stream=None, shard=None, load=None)
        header = spec.Header(
            schema_version=VERSION,
            label=None,
            identity=identity,
            identity_sha256=spec.identity_sha256(identity),
            run_profile=profile,
        )
        resources = spec.Resources(
            load_s=None,
            warmup_s=None,
            peak_memory_mb=None,
            cpu_s=None,
            others_cpu_share=None,
            thermal_state=None,
        )
        footer = spec.Footer(status="complete", retries=0, resources=resources)
        references = spec.References(
            items=[REFERENCES[kind](n, r.get("ref", "yes")) for n, r in zip(names, rows, strict=True)]
        )
        return (
            manifest,
            references,
            spec.Artifact(header=header, records=list(map(record, names, rows)), footer=footer),
        )

    return make


@pytest.fixture
def shard_of():
    def make(artifact, index, count):
        profile = replace(artifact.header.run_profile, shard=spec.Shard(index=index, count=count))
        return replace(
            artifact,
            header=replace(artifact.header, run_profile=profile),
            records=artifact.records[index - 1 :: count],
        )

    return make
