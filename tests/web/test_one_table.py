from tests.installation import ROOT


def test_no_template_draws_a_table_of_its_own():
    """Only the shared one is styled, and has a form for phones and for print."""
    folders = [ROOT / name for name in ("templates", "dms", "recommender", "rubrics")]
    drawing = [path for folder in folders for path in folder.rglob("*.html") if "<table" in path.read_text("utf-8")]
    assert drawing == [ROOT / "templates/web/table.html"]
