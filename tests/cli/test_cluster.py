import os
import subprocess
import sys
import time
from unittest import mock

import pandas as pd
import psutil
from distributed import Client, LocalCluster

from textad import CorpusDetector

SHARDS = 8


@mock.patch.dict(os.environ)  # Dask sets thread counts here, which later tests would inherit
def test_a_killed_worker_loses_no_row_and_a_rerun_skips_finished_parts(textad, sample, tmp_path):
    model, shards, out = tmp_path / "model.textad", tmp_path / "shards", tmp_path / "parts"
    detector = CorpusDetector().fit(sample)
    search = detector.search("a refund", name="Refunds")
    search.mark({row: "refund" in sample.texts[row].lower() for row in search.next(20)})
    detector.save(model)
    shards.mkdir()
    for shard in range(SHARDS):
        rows = [(f"{shard}-{row}", f"{text} Shard {shard}.") for row, text in enumerate(sample.texts[:120])]
        pd.DataFrame(rows, columns=["id", "text"]).to_csv(shards / f"{shard}.csv", index=False)
    assert textad("score", shards, "--model", model, "--out", tmp_path / "alone.parquet")[0] == 0

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as client:
        arguments = [
            "score",
            shards,
            "--model",
            model,
            "--out",
            out,
            "--scheduler",
            cluster.scheduler_address,
        ]
        command = subprocess.Popen(
            [sys.executable, "-m", "textad", *map(str, arguments)], stderr=subprocess.PIPE
        )
        victim = next(iter(client.run(os.getpid).values()))
        while len(list(out.glob("[!.]*.parquet"))) < 2 and command.poll() is None:
            time.sleep(0.02)
        psutil.Process(victim).kill()
        assert len(list(out.glob("[!.]*.parquet"))) < SHARDS
        assert command.wait(240) == 0, command.stderr.read()

        parts = sorted(out.iterdir())
        parts[0].unlink()
        stamps = [part.stat().st_mtime_ns for part in parts[1:]]
        code, output = textad(*arguments)
        assert code == 0 and f"Skipped {SHARDS - 1} parts" in output
        assert stamps == [part.stat().st_mtime_ns for part in parts[1:]]
        assert "other settings" in textad(*arguments, "--threshold", 1)[1]

    together = pd.concat(map(pd.read_parquet, parts), ignore_index=True)
    assert len(parts) == SHARDS and together["id"].is_unique
    alone = pd.read_parquet(tmp_path / "alone.parquet")
    compared = ["file", "id", "text", "anomaly_score", "anomaly_flag", "anomaly_context", "tag_Refunds"]
    assert together["tag_Refunds"].nunique() == 2
    pd.testing.assert_frame_equal(together[compared], alone[compared], atol=1e-4)


@mock.patch.dict(os.environ)
def test_a_lost_scheduler_gives_a_message(sample, tmp_path):
    model, shard, about = tmp_path / "model.textad", tmp_path / "a.txt", tmp_path / "scheduler.json"
    shard.write_text("The lid was cracked")
    CorpusDetector(encoder="corpus").fit(sample.texts[:40]).save(model)
    options = ["--host", "127.0.0.1", "--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = subprocess.Popen(
        [sys.executable, "-m", "dask", "scheduler", *options, "--scheduler-file", about]
    )
    try:
        with Client(scheduler_file=str(about)) as client:
            address = client.scheduler.address
            arguments = [
                "score",
                shard,
                "--model",
                model,
                "--out",
                tmp_path / "parts",
                "--scheduler",
                address,
            ]
            command = subprocess.Popen(
                [sys.executable, "-m", "textad", *arguments], stderr=subprocess.PIPE, text=True
            )
            while command.poll() is None and not client.run_on_scheduler(
                lambda dask_scheduler: len(dask_scheduler.tasks)
            ):
                time.sleep(0.05)
    finally:
        scheduler.kill()
        scheduler.wait()
    printed = command.communicate(timeout=120)[1]
    assert (
        command.returncode == 2
        and f"scheduler at {address} was lost" in printed
        and "Traceback" not in printed
    )
