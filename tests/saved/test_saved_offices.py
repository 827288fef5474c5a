"""Small invented offices, each backed up and exported by the version in its name. Never regenerate one."""

import csv
from pathlib import Path

import pytest

from tests.operations.traffic import everything_in


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("backup", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_an_office_saved_by_an_earlier_version_opens_whole(backup, installation, tmp_path):
    installation.run("restore", backup)
    installation.run("verify")
    installation.run("export", tmp_path / "now.csv", "--restricted")
    for then, now in zip(rows_of(backup.with_suffix(".csv")), rows_of(tmp_path / "now.csv"), strict=True):
        assert then.items() <= now.items()

    api, root = installation.api("newcomer", "admin"), f"{installation.serve('--web-only').url}/api/v1/"
    assert everything_in(api, f"{root}documents/?external_id=restricted") == []
    [appeal] = everything_in(api, f"{root}documents/?q=кварталы")
    card = f"{root}documents/{appeal['id']}/"
    [file] = everything_in(api, f"{card}files/")
    assert api.get(f"{card}files/{file['id']}/content/").content.decode() == "Акт осмотра квартала"
    assert [link["type"] for link in api.get(card).json()["links"]] == ["reply"]
    assert "Лампа заменена" in api.get(f"{root}changes/?document={appeal['id']}").text
    assert "освещение" in api.get(f"{card}concepts/").text
    assert [one["change"] for one in everything_in(api, f"{root}rubrics/changes/")] == ["split"]
    card = {"summary": "Из крана идёт ржавая вода"}
    assert api.post(f"{root}suggestions/", json=card).status_code == 200
    installation.run("train")
    offered = api.post(f"{root}suggestions/", json=card).json()
    assert offered["rubrics"][0]["name"] == "Вода"


def test_an_upgrade_keeps_counts_true_and_gives_no_card_a_deleted_drafts_id(installation):
    admin, clerk = installation.api("boris", "admin"), installation.api("anna", "clerk")
    root = f"{installation.serve('--web-only').url}/api/v1/"
    admin.post(f"{root}directories/rubrics/", json={"name": "Вода"})
    clerk.post(f"{root}documents/", json={"summary": "Кран", "rubrics": ["Вода"]})
    draft = clerk.post(f"{root}documents/", json={"summary": "Черновик", "draft": True}).json()["id"]
    assert clerk.delete(f"{root}documents/{draft}/").status_code == 204
    installation.stop()
    installation.run("migrate", "documents", "0003")

    root = f"{installation.serve('--web-only').url}/api/v1/"
    [counted] = clerk.get(f"{root}documents/?facets=1").json()["facets"]["rubric"]
    assert (counted["name"], counted["count"]) == ("Вода", 1)
    assert clerk.post(f"{root}documents/", json={"summary": "Письмо"}).json()["id"] > draft
