"""A whole host. It needs only omnibench-spec and omnibench-producer.

Usage: python host.py DATASET OUT.jsonl
"""

import sys
from array import array

from omnibench_producer import Audio, Backend, Model, Producer, Transcript


class Host:
    def transcribe(self, audio: Audio, language: str, task: object) -> Transcript:
        # Call your engine here. This toy hears "the" in every loud second.
        samples, rate = array("h", audio.pcm), audio.sample_rate
        loud = sum(max(samples[start : start + rate]) > 2000 for start in range(0, len(samples), rate))
        return Transcript(text=" ".join(["the"] * loud))


if __name__ == "__main__":
    producer = Producer(model=Model(id="toy"), backend=Backend(name="example", version="1", device="cpu"))
    print(producer.run(sys.argv[1], Host(), out=sys.argv[2]))
