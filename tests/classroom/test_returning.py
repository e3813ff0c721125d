"""The feedback zips, read by the rules of each system's own importer."""

import io
import re
import zipfile

import nbformat

from tests.classroom.work import DOUBLE, GOOD, WEAK, put, table, zipped


def contents(out):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def moodles_reading(name):
    """As `is_valid_filename_for_import` does."""
    _, participant, kind, plugin, *_ = name.split("/")[0].split("_", 4)
    assert (kind, plugin) == ("assignsubmission", "file")
    return int(participant)


def canvass_reading(name):
    """As `infer_comment_context_from_filename` does: the user, and one of their attachments."""
    parts = [part for part in name.split("_") if part != "LATE"]
    return tuple(parts[1:3] if parts[0] == "anon" else [part for part in parts if part.isdigit()][:2])


def test_moodle(inbox, grade, out):
    put(inbox, {"Ana_2_Li_71_assignsubmission_file/a.ipynb": WEAK, "Bo_72_assignsubmission_file_/b.pdf": "?"})
    grade()
    [(name, page)] = contents(out).items()
    assert moodles_reading(name) == 71 and b"off by one" in page


def test_a_moodle_team_gets_one_page_with_no_members_note(inbox, grade, out, tmp_path):
    rows = [
        "Identifier,Full name,Status,Group,Grade,Maximum Grade",
        *(f"Participant {n},P{n},,Red,,10" for n in (1, 2)),
    ]
    put(tmp_path, {"export.csv": "\n".join(rows)})
    put(inbox, {"Red_9_assignsubmission_file/a.ipynb": WEAK})
    put(out, {"overrides.csv": "student,exercise,score,note\nP1,,9,Was in hospital"})
    grade(gradebook=tmp_path / "export.csv")
    [(name, page)] = contents(out).items()
    assert moodles_reading(name) == 9 and b"hospital" not in page and b"4 / 10" in page


def test_canvas_gets_a_file_of_the_kind_that_it_will_name_it_after(inbox, grade, out):
    files = {"ana_LATE_12_500_a.ipynb": WEAK, "ana_12_501_notes.txt": "", "bo2_13_502_b.py": DOUBLE}
    put(inbox, files | {"anon_Ab3dE_503_c.zip": zipped({"c.ipynb": GOOD})})
    grade()
    found = {canvass_reading(name): content for name, content in contents(out).items()}
    assert found.keys() == {("12", "500"), ("13", "502"), ("Ab3dE", "503")}
    nbformat.validate(notebook := nbformat.reads(found["12", "500"].decode(), 4))
    assert "off by one" in notebook.cells[0].outputs[0].data["text/html"]
    assert re.fullmatch(r"(# .*\n)+", text := found["13", "502"].decode()) and "2 / 10" in text
    assert b"10 / 10" in zipfile.ZipFile(io.BytesIO(found["Ab3dE", "503"])).read("feedback.html")


def test_a_shared_drive_gets_no_zip(inbox, grade, out):
    put(inbox, {"ana.ipynb": WEAK})
    grade()
    assert not list(out.glob("*.zip")) and not list(out.glob(".*"))


def test_a_comment_is_text_and_is_replaced_when_it_comes_round_again(inbox, grade, out, tmp_path):
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n"
    put(tmp_path, {"export.csv": header + "Participant 1,Ana,,,10,See me"})
    put(inbox, {"Ana_1_assignsubmission_file/a.ipynb": WEAK})
    put(out, {"overrides.csv": "student,exercise,score,note\nAna,,,</div><b>"})
    grade(gradebook=tmp_path / "export.csv")
    first = table(out / "gradebook.csv")[1][-1]
    put(tmp_path, {"export.csv": (out / "gradebook.csv").read_bytes()})
    grade(gradebook=tmp_path / "export.csv")
    assert table(out / "gradebook.csv")[1][-1] == first and first.startswith("See me") and "<b>" not in first
