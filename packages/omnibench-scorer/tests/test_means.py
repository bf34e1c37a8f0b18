from msgspec.structs import replace

from omnibench_scorer import mean_rates, score, score_pairs

SMALL, LARGE, THIRD = "one cat", "the ferry leaves the old harbour at about high noon", "so it goes on"


def lost_words(text, count, **options):
    return score_pairs([(text, text.split(" ", count)[-1])], language="en", **options)


def rates(*results):
    return [[round(mean.rate, 6) for mean in table] for table in mean_rates(results)]


def test_each_set_counts_equally_and_the_lowest_mean_comes_first():
    old = [lost_words(SMALL, 1, label="old"), lost_words(LARGE, 1, label="old")]
    new = [lost_words(LARGE, 2, label="new"), lost_words(SMALL, 0, label="new")]
    assert rates(*old, *new) == [[0.1, 0.3]]
    assert rates(*old, *new, lost_words(THIRD, 1, label="old")) == [[0.283333], [0.1]]


def test_other_systems_and_normalizers_are_never_averaged():
    first = lost_words(SMALL, 1, label="a")
    assert rates(first, lost_words(LARGE, 1, label="b")) == []
    assert rates(first, lost_words(LARGE, 1, label="a", normalizer="none")) == []
    assert rates(first, first) == rates(first, replace(lost_words(LARGE, 1, label="a"), complete=False)) == []


def test_one_unlabelled_file_for_each_set_is_one_system():
    files = [lost_words(SMALL, 1, system="ami"), lost_words(LARGE, 1, system="voxpopuli")]
    assert rates(*files) == [[0.3]]
    assert rates(*files, lost_words(LARGE, 0, system="other")) == []


def test_a_trial_of_a_few_clips_gives_way_to_the_whole_task(scripted):
    def run(task, outputs):
        result = score(*scripted([{"text": text} for text in outputs]))
        return replace(result, identity=replace(result.identity, task=replace(result.identity.task, id=task)))

    assert rates(run("a.v1", ["yes", "no"]), run("a.v1", ["no"]), run("b.v1", ["yes"])) == [[0.25]]
