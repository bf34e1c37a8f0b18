"""Recording from the default microphone."""

import io
import wave
from collections.abc import Callable
from typing import Any

from omnibench_spec import InputError

_INSTEAD = "Or record with any other program, and run `omnibench read-aloud add FILE`."


class Microphone:
    """The default input, at its own sample rate. Making one fails at once if there is none."""

    def __init__(self) -> None:
        try:
            import sounddevice
        except ImportError:
            raise InputError(
                f"Recording needs one more package: pip install sounddevice. {_INSTEAD}"
            ) from None
        except OSError:
            raise InputError(
                f"Recording needs the PortAudio library (libportaudio2 on Debian and Ubuntu). {_INSTEAD}"
            ) from None
        self._sounddevice = sounddevice
        try:
            self._rate = round(sounddevice.query_devices(kind="input")["default_samplerate"])
        except (sounddevice.PortAudioError, ValueError) as error:
            raise InputError(f"No microphone was found ({error}). Connect one. {_INSTEAD}") from None

    def record(self, wait: Callable[[], object]) -> bytes:
        """A WAV file of all that is heard until `wait` returns."""
        blocks: list[bytes] = []
        gaps = 0

        def keep(block: Any, frames: int, time: object, status: Any) -> None:
            nonlocal gaps
            # Some drivers report an overflow as they start, when there is nothing yet to lose.
            gaps += bool(blocks and status.input_overflow)
            blocks.append(bytes(block))

        try:
            with self._sounddevice.RawInputStream(
                samplerate=self._rate, channels=1, dtype="int16", callback=keep
            ):
                wait()
        except self._sounddevice.PortAudioError as error:
            raise InputError(f"The microphone failed ({error}). Check that it is free. {_INSTEAD}") from None
        if gaps:
            raise InputError(
                "Some sound was lost while recording, so nothing was stored. Close busy programs and record again."
            )
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, self._rate, 0, "NONE", ""))
            wav.writeframes(b"".join(blocks))
        return file.getvalue()
