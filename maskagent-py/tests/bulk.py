"""Customers in a stock Django admin, for the tests and the benchmark of `replay --rows`."""

import csv
import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from maskagent import Guard

ACCOUNT = {"username": "root", "password": "open-sesame-77"}
HEADINGS = ["Name", "E-mail", "Date of birth", "phone", "Plan", "Newsletter"]
GIVEN = ["Ann", "Zoë", "Sean", "Will", "明", "Mary Jo", "Add"]
FAMILY = ["Keller", "O'Brien", "van der Berg", "Save", "Plan", 'Roe, "Jr"', "<b>Ng</b>"]


@contextmanager
def django_admin(folder):
    command = [sys.executable, Path(__file__).with_name("django_admin.py"), folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.kill()


def record(page, url, folder):
    """Signs in, adds one customer, and saves the recording. The table is empty afterwards."""
    page.goto(f"{url}/admin/auth/customer/add/")
    person = {
        "name": "Rex Corder",
        "email": "rex@example.com",
        "dob": "1970-12-25",
        "phone": "+1 202 555 0100",
    }
    fields = {
        "#id_name": "[PERSON_1]",
        "#id_email": "[EMAIL_1]",
        "#id_birth_date": "[DOB_1]",
        "#id_phone": "[PHONE_1]",
    }
    guard = Guard(page, data=ACCOUNT | person)
    guard.act(
        {"type": "FILL", "fields": {"#id_username": "[USERNAME_1]", "#id_password": "[PASSWORD_1]"}}
    )
    guard.act({"type": "CLICK", "target": "[type=submit]"})
    guard.act({"type": "FILL", "fields": fields | {"#id_plan": "Pro", "#id_newsletter": "true"}})
    guard.act({"type": "CLICK", "target": "[name=_save]"})
    (folder / "add.json").write_text(json.dumps(guard.recording()))
    with closing(sqlite3.connect(folder / "db")) as database, database:
        assert database.execute("delete from auth_customer").rowcount == 1
    flags = [f"--data={key}={value}" for key, value in ACCOUNT.items()]
    return ["replay", folder / "add.json", "--rows", folder / "people.csv", "--allow", url, *flags]


def people(count):
    chance = random.Random(count)
    return [
        [
            f"{chance.choice(GIVEN)} {chance.choice(FAMILY)}",
            f"person{number}@example.com",
            chance.choice(
                ["", f"19{chance.randint(40, 99)}-0{chance.randint(1, 9)}-1{number % 10}"]
            ),
            chance.choice(["", f"+1 202 555 0{chance.randint(100, 199)}"]),
            chance.choice(["Free", "pro"]),
            chance.choice(["yes", "TRUE", "no", "0", ""]),
        ]
        for number in range(count)
    ]


def write_table(folder, rows):
    with (folder / "people.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([["New customers"], [], HEADINGS, *rows])


def as_stored(rows):
    return [
        (name, email, born or None, phone, plan.lower(), news in ("yes", "TRUE"))
        for name, email, born, phone, plan, news in rows
    ]


def stored(folder):
    with closing(sqlite3.connect(folder / "db")) as database:
        columns = "name, email, birth_date, phone, plan, newsletter"
        return database.execute(f"select {columns} from auth_customer order by id").fetchall()


def results(folder):
    """Each row's latest result."""
    lines = (folder / "people.csv.results.jsonl").read_text().splitlines()
    return {result["row"]: result for result in map(json.loads, lines[1:])}
