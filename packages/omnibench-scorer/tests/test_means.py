from msgspec.structs import replace

from omnibench_scorer import in_need_of_a_label, mean_rates, score, score_pairs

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


def test_unlabelled_files_may_be_of_different_systems_whatever_their_names():
    for names in ("whisper", "parakeet"), ("hyp", "hyp"):
        files = [lost_words(SMALL, 1, system=names[0]), lost_words(LARGE, 1, system=names[1])]
        assert rates(*files) == [] and in_need_of_a_label(files) == files
    assert in_need_of_a_label([files[0], files[0]]) == []


def test_a_trial_of_a_few_clips_gives_way_to_the_whole_task(scripted):
    def run(task, outputs):
        result = score(*scripted([{"text": text} for text in outputs]))
        return replace(result, identity=replace(result.identity, task=replace(result.identity.task, id=task)))

    assert rates(run("a.v1", ["yes", "no"]), run("a.v1", ["no"]), run("b.v1", ["yes"])) == [[0.25]]
