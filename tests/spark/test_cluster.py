"""A pipeline gives the same rows on Spark as alone."""

import csv
import os
import random
import re
import shlex
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from tests.spark.cluster import alone, on_spark, run

PROGRAMS = Path(__file__).resolve().parent / "programs"
SAMPLES = Path(__file__).resolve().parents[2] / "samples"
ROWS = 60_000
BAD_EVERY = 500


def write_visits(path):
    """Most line ends are inside quotes, and some of the text there looks like rows."""
    chance = random.Random(1)
    notes = ["plain", 'say "hi"\nand, go', "1,u1,5,2026-01-01T00:00:00,x\n" * 3, "é\r\n\n", '"\n"']
    with path.open("w", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["id", "user", "amount", "time", "note", "extra"])
        for i in range(1, ROWS + 1):
            amount = chance.randrange(1000) if i % BAD_EVERY else "many"
            time = f"2026-01-01T{chance.randrange(24):02}:{chance.randrange(60):02}:00"
            rows.writerow([i, f"u{chance.randrange(5000)}", amount, time, chance.choice(notes), i % 7])


class OnSpark(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        places = {"XDG_CACHE_HOME": str(self.folder), "SPARK_WORKER_DIR": str(self.folder / "work")}
        self.enterContext(mock.patch.dict(os.environ, places))
        self.visits = self.folder / "visits.csv"

    def assert_same_rows(self, expected, actual, ordered=()):
        self.assertEqual((expected.status, actual.status), (0, 0), actual.errors)
        self.assertTrue(expected.output or expected.files)
        self.assertEqual(sorted(actual.output), sorted(expected.output))
        self.assertEqual(sorted(actual.files), sorted(expected.files))
        for name, lines in expected.files.items():
            arrange = list if name in ordered else sorted
            self.assertTrue(arrange(actual.files[name]) == arrange(lines), f"{name} differs")

    def test_samples_survive_the_loss_of_an_executor(self):
        samples = [path for path in sorted(SAMPLES.glob("*.beam")) if "ReadFrom" in path.read_text()]
        self.assertTrue(samples)
        for sample in samples:
            with self.subTest(sample.name):
                words = shlex.split(re.search(r"^#: args (.*)", sample.read_text(), re.MULTILINE)[1])
                arguments = [re.sub("^data/", f"{SAMPLES}/data/", w) for w in words if w != "--streaming"]
                expected = alone(sample, arguments, self.folder / f"{sample.stem}-alone")
                actual = on_spark(sample, arguments, self.folder / sample.stem, 400, kill_when=lambda: True)
                self.assert_same_rows(expected, actual)

    def test_every_kind_of_step_survives_the_loss_of_finished_work(self):
        write_visits(self.visits)
        program, folder = PROGRAMS / "every_step.beam", self.folder / "spark"
        arguments = ["--input", self.visits, "--stats"]
        expected = alone(program, arguments, self.folder / "alone")

        def is_past_a_shuffle():
            return any(folder.glob("totals/.beam-*/*/*"))

        actual = on_spark(program, arguments, folder, 1_000_000, kill_when=is_past_a_shuffle)
        self.assert_same_rows(expected, actual, ordered=["copy.csv", "sorted.csv", "first.txt"])
        self.assertEqual(len(actual.files["rejected.txt"]), ROWS // BAD_EVERY)
        self.assertGreater(len(list(folder.glob("copy-*-of-*.csv"))), 2)
        self.assertGreater(len(list(folder.glob("sorted-*-of-*.csv"))), 1)
        self.assertRegex(actual.errors, rf"visits +{ROWS - ROWS // BAD_EVERY}\n")

    def test_failures_give_the_local_message_and_keep_earlier_shards(self):
        write_visits(self.visits)
        for fault in ["element", "threshold", "assertion"]:
            with self.subTest(fault):
                program, folder = PROGRAMS / "failing.beam", self.folder / fault
                arguments = ["--input", self.visits, "--fault", fault]
                expected = alone(program, arguments, self.folder / "alone")
                folder.mkdir()
                (folder / "ids-00000-of-00001.txt").write_text("earlier\n")
                actual = on_spark(program, arguments, folder, 1_000_000)
                self.assertEqual((expected.status, actual.status), (1, 1))
                self.assertEqual(actual.errors, expected.errors)
                self.assertEqual(actual.files, {"ids.txt": ["earlier"]})
                self.assertEqual(len(list(folder.iterdir())), 1)

    def test_refusals(self):
        text, folder = str(SAMPLES / "data/harbour.txt"), self.folder / "spark"
        no_spark = {**os.environ, "SPARK_HOME": "", "PATH": os.defpath}
        for arguments, environment, cause in [
            (["--input", text, "--streaming"], None, "--streaming"),
            (["--input", "-"], None, "standard input"),
            (["--input", text], no_spark, "needs Apache Spark"),
        ]:
            with self.subTest(cause):
                outcome = run(["spark", SAMPLES / "word_count.beam", *arguments], folder, env=environment)
                self.assertNotEqual(outcome.status, 0)
                self.assertIn(cause, outcome.errors)
