"""Time builds of a copy of the book, each as a ratio to its peer in the same run. It takes half an hour.

.venv/bin/python benchmarks/build.py
"""

import io
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import polib
import psutil

SOURCE = Path(__file__).parents[1]
RELEASE = "424a4e1"
FAIRBOOK = [str(Path(sys.executable).with_name("fairbook"))]
PAGE = "book/criteria/definitions"


def within(root: Path) -> dict[str, str]:
    """An environment in which the copy's own code is imported."""
    return os.environ | {"PYTHONPATH": str(root / "code")}


def timed(label: str, root: Path, command: list[str], **environment: str) -> float:
    """Memory is the peak, sampled twice a second, of the sum over the build's processes."""
    started, peak = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, cwd=root, env=within(root) | environment, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, sum(map(_memory, [process, *process.children(recursive=True)])))
            psutil.wait_procs([process], timeout=0.5)
        log.seek(0)
        report = log.read()
    if "Built in" not in report:
        sys.exit(report)
    seconds, runs = time.monotonic() - started, report.count(": ran ")
    print(f"{label:<52}{seconds:6.1f} s {peak / 1e9:5.2f} GB {runs:4} page runs", flush=True)
    return seconds


def _memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def translate(root: Path, word: str) -> None:
    """Add a sentence to a French paragraph."""
    catalogue = polib.pofile(str(root / f"locales/fr/{PAGE}.po"), wrapwidth=0)
    catalogue[1].msgstr += f" Essai {word}."
    catalogue.save()


def preview(root: Path) -> tuple[float, float]:
    """Median seconds from a save to the new page, and for Sphinx to build one line with no extension."""
    (bare := root / "_build/bare").mkdir()
    (bare / "index.rst").write_text("Nothing\n=======\n")
    command, saves, starts = [*FAIRBOOK, "serve", "--lang", "fr", "--port", "0"], [], []
    with subprocess.Popen(command, cwd=root, env=within(root), stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        ready = (line for line in server.stdout if line.startswith("Ready"))
        next(ready)
        for word in ("bleu", "vert", "rouge", "gris", "noir", "blanc", "jaune"):
            started = time.monotonic()
            subprocess.run([sys.executable, "-m", "sphinx", "-qCE", bare, bare / "html"], check=True)
            starts.append(time.monotonic() - started)
            translate(root, word)
            started = time.monotonic()
            next(ready)
            saves.append(time.monotonic() - started)
            assert f"Essai {word}" in (root / f"_build/preview/fr/{PAGE}.html").read_text(encoding="utf-8")
        server.terminate()
    return statistics.median(saves), statistics.median(starts)


def main(old: Path, root: Path) -> None:
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASE], cwd=SOURCE))
    ) as tar:
        tar.extractall(old)
    for name in ("book", "locales", "code"):
        shutil.copytree(SOURCE / name, root / name)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(SOURCE / name, root)
    numbers, everything = root / "_build/site/en/numbers.json", [*FAIRBOOK, "build"]
    sites, ratios = [*everything, "--only", "html"], {}

    started = time.monotonic()
    subprocess.run(["make", "test"], cwd=SOURCE, check=True, stdout=subprocess.DEVNULL)
    print(f"make test: {(tests := time.monotonic() - started):.0f} s", flush=True)

    old_command = [sys.executable, "-c", "from bookkit.cli import main; main(['build'])"]
    released = timed(f"Commit {RELEASE}, everything, cold", old, old_command)
    cold = timed("Everything, cold", root, everything)
    ratios[f"Cold, to commit {RELEASE}"] = cold / released
    ratios["make test, to cold"] = tests / cold
    timed("Everything, with no change", root, everything)
    translate(root, "rose")
    ratios["A French paragraph, to cold"] = (
        timed("Everything, after a French paragraph", root, everything) / cold
    )

    save, start = preview(root)
    print(f"From a save to its preview: {save:.2f} s. A bare start of Sphinx: {start:.2f} s.", flush=True)
    ratios["A preview, to a bare start of Sphinx"] = save / start

    first = numbers.read_bytes()
    shutil.rmtree(root / "_build")
    elsewhere = {"PYTHONHASHSEED": "7", "TZ": "Asia/Shanghai", "LC_ALL": "C", "OMP_NUM_THREADS": "2"}
    cold = timed("The three sites, cold", root, sites, **elsewhere)
    print("The two cold builds have the same numbers:", numbers.read_bytes() == first)
    for module in sorted(root.glob("code/fairbook/mitigation/_[a-z]*.py")):
        module.write_text(module.read_text(encoding="utf-8") + "\nEDITED = True\n", encoding="utf-8")
        seconds = timed(f"The three sites, after mitigation/{module.name}", root, sites)
        ratios[f"mitigation/{module.name}, to the sites from cold"] = seconds / cold

    print(*(f"\n{label:<52}{ratio:6.2f}" for label, ratio in ratios.items()), sep="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as released, tempfile.TemporaryDirectory() as current:
        main(Path(released), Path(current))
