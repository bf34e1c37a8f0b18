# The public names. Each is imported on first use, so that a program pays only for what it calls.

from ._faster_whisper import FasterWhisper as FasterWhisper
from ._openai_chat import OpenAIChat as OpenAIChat
from ._openai_speech import OpenAISpeech as OpenAISpeech
from ._pocketsphinx import Pocketsphinx as Pocketsphinx
from ._transformers_speech import TransformersSpeech as TransformersSpeech
from ._transformers_text import TransformersText as TransformersText
