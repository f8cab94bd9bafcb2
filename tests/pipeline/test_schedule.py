import json
from itertools import combinations

import yaml
from hypothesis import given
from hypothesis import strategies as st

from tasks.schedule import Schedule, Stage

# Stands in for a training stage, and waits for a second to start beside it.
RECORDER = """
import json, os, pathlib, sys, time
started = time.time()
pathlib.Path(sys.argv[1] + ".started").touch()
while len(list(pathlib.Path().glob("*.started"))) < 2 and time.time() < started + 60:
    time.sleep(0.05)
time.sleep(1)
pathlib.Path(sys.argv[1]).write_text(json.dumps([os.environ["CUDA_VISIBLE_DEVICES"], started, time.time()]))
"""


def test_parallel_training_stages_never_share_a_gpu(new_study):
    study = new_study(corpora=("sample_news", "sample_recipes"), taggers=("tiny", "minilm"))
    (study.root / "record.py").write_text(RECORDER)
    train = {"foreach": "${cells}", "do": {"cmd": "python record.py ${key}.json", "outs": ["${key}.json"]}}
    stages = {"stamp": {"cmd": "true"}, "train": train, "report": {"cmd": "true"}}
    (study.root / "dvc.yaml").write_text(yaml.safe_dump({"stages": stages}))
    study.call("spanmill run --jobs 4", CUDA_VISIBLE_DEVICES="7,9")
    runs = [json.loads(path.read_text()) for path in study.root.glob("sample_*.json")]
    side_by_side = [(a[0], b[0]) for a, b in combinations(runs, 2) if a[1] < b[2] and b[1] < a[2]]
    assert len(runs) == 4 and {gpu for gpu, _, _ in runs} == {"7", "9"}
    assert side_by_side and all(first != second for first, second in side_by_side)


def test_a_model_is_scored_before_the_next_is_trained_and_timed_last():
    before = {"train": (), "predict": ("train",), "score": ("predict",), "speed": ("train",)}
    stages = [
        Stage(f"{kind}@{cell}", tuple(f"{one}@{cell}" for one in upstream), stale=True, uses_gpu=False)
        for kind, upstream in before.items()
        for cell in "ab"
    ]
    schedule, order = Schedule(stages, 1, []), []
    while ready := schedule.start_ready():
        order.append(ready[0][0].name)
        schedule.finish(order[-1], succeeded=True)
    assert " ".join(order) == "train@a predict@a score@a train@b predict@b score@b speed@a speed@b"


@given(st.data(), st.integers(1, 4), st.sampled_from([[], ["0"], ["3", "5"]]))
def test_any_graph_runs_in_order_within_its_limits(data, jobs, gpus):
    stages = []
    for number in range(data.draw(st.integers(1, 9))):
        upstream = tuple(stage.name for stage in stages if data.draw(st.integers(0, 3)) == 0)
        kind = data.draw(st.sampled_from(["train", "speed"]))
        stages.append(Stage(f"{kind}@{number}", upstream, stale=True, uses_gpu=data.draw(st.booleans())))
    schedule, running, outcomes = Schedule(stages, jobs, gpus), [], {}
    while running := running + schedule.start_ready():
        held = [gpu for stage, gpu in running if stage.uses_gpu and gpus]
        assert len(running) <= jobs and len(set(held)) == len(held) and set(held) <= set(gpus)
        assert len(running) == 1 or all(stage.kind != "speed" for stage, _ in running)
        stage, _ = running.pop(data.draw(st.integers(0, len(running) - 1)))
        outcomes[stage.name] = data.draw(st.integers(0, 4)) > 0
        schedule.finish(stage.name, succeeded=outcomes[stage.name])
    assert set(outcomes) == {stage.name for stage in stages if all(map(outcomes.get, stage.upstream))}
