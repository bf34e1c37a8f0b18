import anyio
import pytest
from msgspec.structs import replace

from omnibench_producer import Generation, is_async
from omnibench_spec import InputError, Message, prompt_input, read_artifact

TURNS = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
CHAT = prompt_input("chat", [Message(**turn) for turn in TURNS], max_tokens=7)
PLAIN = prompt_input("plain", "How?")


class Recording:
    def __init__(self):
        self.calls = []

    def answer(self, method, content, task):
        self.calls.append((method, content, task.max_tokens))
        return Generation("So.")

    def reset_cache(self):
        pass


class Plain(Recording):
    def generate(self, prompt, task):
        return self.answer("generate", prompt, task)


class Chatty(Recording):
    def chat(self, messages, task):
        return self.answer("chat", messages, task)


class Both(Plain, Chatty):
    pass


class AsyncChatty(Recording):
    async def chat(self, messages, task):
        return self.answer("chat", messages, task)


def test_each_sample_goes_to_its_method_with_its_own_limit(producer, text_dataset, out):
    host = Both()
    producer.run(text_dataset(CHAT, PLAIN, prompt_input("short", "Who?", max_tokens=2)), host, out, warmup=0)
    assert host.calls == [("chat", TURNS, 7), ("generate", "How?", None), ("generate", "Who?", 2)]


def test_chats_alone_need_no_generate_even_to_warm_up(producer, text_dataset, out):
    host = AsyncChatty()
    assert is_async(host)
    anyio.run(producer.arun, text_dataset(CHAT), host, out)
    (_, [warm_up], _), call = host.calls
    assert warm_up["content"].startswith("Warm-up") and call == ("chat", TURNS, 7)


@pytest.mark.parametrize(("host", "lacks"), [(Plain(), r"chat\(self, messages"), (Chatty(), r"generate\(")])
def test_a_host_that_lacks_a_method_is_refused_before_the_first_sample(
    producer, text_dataset, out, host, lacks
):
    with pytest.raises(InputError, match=lacks):
        producer.run(text_dataset(CHAT, PLAIN), host, out)
    assert not host.calls and not out.exists()


def test_plain_prompts_leave_a_hosts_own_chat_method_alone(producer, text_dataset, out):
    class Host(Plain):
        async def chat(self):
            raise AssertionError

    assert producer.run(text_dataset(PLAIN), Host(), out).ok == 1


def test_a_chat_that_was_changed_is_not_sent(producer, text_dataset, out):
    producer.run(text_dataset(replace(CHAT, max_tokens=8)), Chatty(), out)
    assert read_artifact(out).records[0].kind == "bad_input"
