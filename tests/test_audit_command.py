"""`featurekit audit`, on files as people save them."""

import json
import shutil

import pandas as pd
import pytest
from click.testing import CliRunner

from featurekit.auditor.table_files import read_table, with_dates
from featurekit.cli import main
from public_tables import TABLES

FEATURES = """
import numpy as np
from sklearn.model_selection import KFold

NAME = "<img src=x onerror=alert(1)>"


def rates(known, rows):
    return rows["dest"].map(known.groupby("dest")["late"].mean())


def build(train, test):
    return [rates(train, x).to_frame(NAME).assign(day=x["departure"].dt.day) for x in (train, test)]


def repaired(train, test):
    codes = np.empty(len(train))
    for rest, fold in KFold(5).split(train):
        codes[fold] = rates(train.iloc[rest], train.iloc[fold])
    return codes, rates(train, test)


def reads_text(table):
    return table["departure"].str[:7]


def broken(table):
    raise KeyError("no such thing")
"""


@pytest.fixture
def flights():
    rows = TABLES["flights"]().rows.head(300).reset_index(drop=True)
    return rows[["dest", "departure", "late"]].assign(hours=rows["air_time"] / 8)


@pytest.fixture
def audit(tmp_path, monkeypatch, flights):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_features.py").write_text(FEATURES)
    flights.to_csv("flights.csv", index=False)
    flights.to_parquet("flights.parquet")

    def audit(name, *options, table="flights.csv", target="late", file="my_features.py"):
        arguments = ["audit", f"{file}:{name}", table, "--target", target, *options]
        return CliRunner().invoke(main, arguments)

    return audit


@pytest.mark.parametrize("table", ["flights.csv", "flights.parquet"])
def test_a_leak_is_proved_and_its_repair_cleared(audit, table):
    leaking = audit("build", "--json", "report.json", table=table)
    assert leaking.exit_code == 1
    assert all(word in leaking.stdout for word in ("own-label", "Proof", "Cure", "Harm"))
    assert "Changing labels" in leaking.stderr
    with open("report.json", encoding="utf-8") as file:
        report = json.load(file)
    assert (report["verdict"], [x["id"] for x in report["findings"]]) == ("leaks", ["own-label"])
    assert audit("repaired", "--forbid", "hours,departure", table=table).exit_code == 0


def test_dates_stay_text_for_code_that_reads_them_so(audit):
    assert audit("reads_text", "--time", "departure").exit_code == 0


def test_code_that_raises_is_inconclusive(audit):
    result = audit("broken", "--lang", "uk")
    assert result.exit_code == 4
    assert "KeyError" in result.stdout and "Без висновку" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["biuld"], {}, "Try: build"),
        (["build"], {"target": "lat"}, "Try: late"),
        (["build", "--time", "departur"], {}, "Try: departure"),
        (["build"], {"file": "my_feature.py"}, "Try: my_features.py"),
        (["build", "--json", "flights.csv"], {}, "would be written over"),
    ],
)
def test_a_wrong_call_gets_the_near_names(audit, arguments, options, cause):
    result = audit(*arguments, **options)
    assert result.exit_code == 2
    assert cause in result.stderr


SAVED = {
    "semicolons and decimal commas": lambda x: x.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": lambda x: x.to_csv(index=False, decimal=",").replace("125", "1250"),
    "a byte order mark and CRLF": lambda x: "\ufeff" + x.to_csv(index=False, lineterminator="\r\n"),
    "a title and empty rows": lambda x: f"sep=,\nFlights,,,\n\n{x.to_csv(index=False)},,,\n,,,\n",
    "spaces around commas": lambda x: x.to_csv(index=False).replace(",", " , "),
    "days first": lambda x: x.to_csv(index=False, sep="\t", date_format="%d.%m.%Y %H:%M"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_reads_as_the_clean_one(form, flights, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(SAVED[form](flights).encode())
    table = with_dates(read_table(path, "late"))
    pd.testing.assert_frame_equal(table.astype({"departure": flights["departure"].dtype}), flights)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("місто,late\nКиїв,1\n".encode("cp1251"), "not UTF-8"),
        (b'price,late\n"1,200",1\n', "separators of thousands"),
        (b"dest,late\nORD,1\nORD,1,2\n", "line 3"),
        (b"", "is empty"),
        (b"km;hours;late\n1.400;2,5;1\n", "separators of thousands"),
        (b"km,hours,late\nkm,h,-\n" + b"3,2,1\n" * 10, "line 2 holds text"),
        (b"dest,km,late\n" + b"ORD,2,1\n" * 10 + b"Total,20,10\n", "totals"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(content, cause, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_table(path, "late")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_stands_alone_and_keeps_names_as_text(audit, tmp_path):
    from playwright.sync_api import sync_playwright

    audit("build", "--html", "report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert "<img src=x" in page.inner_text(".finding h3")
        assert (page.locator("img").count(), page.locator("meter").count()) == (0, 2)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert len(requests) == 1
