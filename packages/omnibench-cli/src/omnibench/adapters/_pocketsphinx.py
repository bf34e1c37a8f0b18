"""CMU PocketSphinx with the English model that its package carries: no download."""

import contextlib
from importlib.metadata import version

from pocketsphinx import Decoder

from omnibench_producer import Audio, Backend, Model, Transcript
from omnibench_spec import InputError, Task

_SEARCH_SETTINGS = ("beam", "wbeam", "pbeam", "lw", "fwdflat", "bestpath")


class Pocketsphinx:
    def __init__(
        self,
        model: str = "en-us",
        *,
        beam: float | None = None,
        wbeam: float | None = None,
        pbeam: float | None = None,
        lw: float | None = None,
        fwdflat: bool | None = None,
        bestpath: bool | None = None,
    ) -> None:
        if model != "en-us":
            raise InputError(
                f"pocketsphinx has only the model en-us, not {model!r}. Choose another --adapter."
            )
        given = zip(_SEARCH_SETTINGS, (beam, wbeam, pbeam, lw, fwdflat, bestpath), strict=True)
        self._decoder = Decoder(
            loglevel="FATAL", **{name: value for name, value in given if value is not None}
        )
        release = version("pocketsphinx")
        self.model = Model(id=f"pocketsphinx-{model}", revision=release)
        self.backend = Backend(name="pocketsphinx", version=release, device="cpu", threads=1)
        self.decode = {name: self._decoder.config[name] for name in _SEARCH_SETTINGS}

    def transcribe(self, audio: Audio, language: str, task: Task) -> Transcript:
        if not audio.pcm:
            return Transcript(text="")
        with contextlib.closing(_Utterance(self._decoder)) as utterance:
            self._decoder.process_raw(audio.pcm, full_utt=True)
            return utterance.finish()

    def open_stream(self, language: str, task: Task) -> "_Utterance":
        return _Utterance(self._decoder)


class _Utterance:
    """One clip in the decoder. Its later passes, `fwdflat` and `bestpath`, run when the clip ends."""

    def __init__(self, decoder: Decoder) -> None:
        decoder.reinit_feat()  # its noise and level estimates would carry over from the last clip
        decoder.start_utt()
        self._decoder, self._is_open = decoder, True

    def feed(self, pcm: bytes) -> str:
        self._decoder.process_raw(pcm)
        return self._text()

    def finish(self) -> Transcript:
        self.close()
        return Transcript(text=self._text())

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._decoder.end_utt()

    def _text(self) -> str:
        hypothesis = self._decoder.hyp()
        return str(hypothesis.hypstr) if hypothesis else ""
