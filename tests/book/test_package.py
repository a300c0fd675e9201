import subprocess
import sys
import zipfile

from bookkit.source import files


def test_the_wheel_carries_the_whole_book(project, tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(command, cwd=project.root, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        carried = set(wheel.namelist())
    root = project.root
    source = [*files.under(root / "book", root / "locales"), root / "_toc.yml", root / "_config.yml"]
    wanted = {f"fairbook/source/{path.relative_to(root).as_posix()}" for path in source}
    code = files.under(root / "code/fairbook", root / "code/bookkit")
    assert wanted | {path.relative_to(root / "code").as_posix() for path in code} <= carried
