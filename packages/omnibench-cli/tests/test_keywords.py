"""The keywords that the functions which run a model share."""

import inspect

import pytest

import omnibench


@pytest.mark.parametrize(
    ("function", "keyword"),
    [("bench", "limt"), ("run", "limit"), ("compare", "shard"), ("load", "all_cold"), ("bench", "python")],
)
def test_a_keyword_that_a_function_does_not_take_is_refused(scratch, function, keyword):
    with pytest.raises(TypeError, match=keyword):
        getattr(omnibench, function)(".", adapter="pocketsphinx", out="out", **{keyword: 1})


def test_prepare_takes_every_keyword_of_a_dataset():
    assert (
        omnibench.DatasetOptions.__annotations__.keys()
        <= inspect.signature(omnibench.prepare).parameters.keys()
    )
