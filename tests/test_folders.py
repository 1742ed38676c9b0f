import pytest

from spacy_guspee import InputError
from spacy_guspee.formats.folders import find_files
from spacy_guspee.formats.omissions import Omissions


def create(folder, names):
    for name in names.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("IL-2 binds STAT1.")


def found(folder, omissions=None):
    files = find_files(folder, [".txt", ".json"], omissions)
    return " ".join(file.relative_to(folder).as_posix() for file in files)


def test_subfolders_are_read_and_other_files_are_counted(tmp_path):
    create(tmp_path, "z.txt z.a1 b/c/d.TXT.gz b/a.txt a.pdf b/b.PDF t.xlsx Makefile")
    create(tmp_path, "LICENSE b/README.txt source.txt source.ann .a.txt .git/a.txt")
    omissions = Omissions()
    assert found(tmp_path, omissions) == "b/a.txt b/c/d.TXT.gz source.txt z.txt"
    assert omissions.counts == {
        "notes": 2,
        "files with no suffix": 1,
        ".pdf files": 2,
        ".xlsx files": 1,
    }
    assert f".pdf files: 2, such as {tmp_path / 'a.pdf'}\n" in str(omissions)


def test_what_commands_wrote_is_no_input(tmp_path):
    create(
        tmp_path, "a.txt out.job/manifest.json m/config.cfg m/meta.json my.job/b.txt"
    )
    create(tmp_path, "list/facts.tsv list/statements.json list/index.html")
    assert found(tmp_path) == "a.txt my.job/b.txt"


def test_links_are_followed_but_not_in_circles(tmp_path):
    create(tmp_path, "in/a.txt other/b.txt private.txt")
    links = {"again": ".", "up": "..", "more": "../other", "gone.txt": "x", "me": "me"}
    for name, target in links.items():
        (tmp_path / "in" / name).symlink_to(target)
    omissions = Omissions()
    assert found(tmp_path / "in", omissions) == "a.txt more/b.txt"
    assert omissions.counts == {"broken links, pipes and devices": 2}


def test_a_folder_with_nothing_to_read_says_what_it_holds(tmp_path):
    create(tmp_path, "sub/a.pdf")
    with pytest.raises(InputError, match=r"(?s)holds no \.txt.*\.pdf files: 1"):
        found(tmp_path)
