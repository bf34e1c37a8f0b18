"""Bulk work that is shared among processes. Each case has a process of its own to fork."""

import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork.")

START = """
import os, time
from omnibench_scorer import _cores, in_processes
from omnibench_scorer._cores import in_shares
three = in_processes(3)
three.__enter__()
large, parent = [_cores.LEAST_SHARE] * 6, os.getpid()
"""


def printed(code):
    done = subprocess.run(
        [sys.executable, "-c", START + textwrap.dedent(code)], capture_output=True, text=True, timeout=60
    )
    assert done.stderr == ""
    return done.stdout.strip()


def test_workers_take_large_work_but_not_small_work_and_only_on_request():
    code = """
        def processes(sizes):
            return len(set(in_shares(lambda share: time.sleep(0.2) or os.getpid(), len(sizes), sizes, int)))
        print(processes(large), processes([10] * 6), processes([]))
        three.__exit__(None, None, None)
        print(processes(large))
    """
    assert printed(code).split() == ["3", "1", "1", "1"]


def test_a_worker_of_the_callers_own_pool_can_share_its_work():
    code = """
        import multiprocessing
        def job():
            return in_shares(lambda share: list(range(6))[share], 6, large, list[int])
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(job))
    """
    assert printed(code) == "[[0], [1], [2], [3], [4], [5]]"


@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), 9)", "1 / 0"])
def test_the_share_of_a_worker_that_fails_is_done_by_the_caller(mishap):
    code = f"""
        def work(share):
            if os.getpid() != parent:
                {mishap}
            time.sleep(0.05)
            return list(range(6))[share]
        print(in_shares(work, 6, large, list[int]))
    """
    assert printed(code) == "[[0], [1], [2], [3], [4], [5]]"


def test_the_first_error_is_raised_whichever_process_meets_one_first():
    code = """
        from omnibench_spec import InputError
        def work(share):
            time.sleep(0.3 if share.start == 1 else 0.05)
            if share.start:
                raise InputError(str(share.start))
        try:
            in_shares(work, 6, large, None)
        except InputError as error:
            print(error)
    """
    assert printed(code) == "1"


def test_an_interrupt_leaves_no_worker():
    code = """
        def work(share):
            if os.getpid() == parent:
                raise KeyboardInterrupt
            time.sleep(600)
        try:
            in_shares(work, 6, large, int)
        except KeyboardInterrupt:
            try:
                os.wait()
            except ChildProcessError:
                print("none")
    """
    assert printed(code) == "none"


def test_results_diffs_and_confusions_are_the_same_on_any_number_of_cores():
    code = """
        import random
        from omnibench_scorer import confusions, diff, score_pairs
        from omnibench_spec import Pair

        def pairs(seed):
            words = "um take 20 mg of aspirin cash flow new york".split()
            truth, noise = random.Random(0), random.Random(seed)
            for number in range(300):
                ref = truth.choices(words, k=truth.randrange(9))
                hyp = " ".join(noise.choice(words) if noise.random() < 0.2 else word for word in ref)
                language = truth.choice([None, "de"])
                yield Pair(id=str(number), ref=" ".join(ref), hyp=hyp if number % 50 else None, language=language)

        def everything():
            terms = ["aspirin", "new york"]
            old, new = (score_pairs(pairs(seed), language="en", terms=terms) for seed in (1, 2))
            report = diff(old, new)
            common = confusions(old, list(pairs(1)), terms=terms)
            return old.samples, old.accuracy, report.outputs, report.divergences, common

        alone = everything()
        _cores.LEAST_SHARE, forks = 100, []
        os.register_at_fork(before=lambda: forks.append(1))
        print(everything() == alone, len(forks))
    """
    assert printed(code) == "True 8"
