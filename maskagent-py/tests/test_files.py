"""`maskagent redact` and `restore` for tables, mail and folders."""

import csv
import email
import email.policy
import io
import random
import subprocess
from email.message import EmailMessage

import pytest
from helpers import COMMAND, cli, failure_line
from maskagent import Redactor, generate_key

WORDS = ["qor", "Vath", "O'Neil", 'Bo "B"', "Zoë", "a,b", "x;y", "p|q", "c\\d", "two\nlines", "李"]


def words(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, 3)))


def date(chance):
    pattern = chance.choice(["{2}-{1:02}-{0:02}", "{0}.{1}.{2}", "{1}/{0}/{2}", "May {0}, {2}"])
    return pattern.format(chance.randint(1, 28), chance.randint(1, 12), chance.randint(1940, 2005))


PERSONAL = [
    (["Surname", "last_name", "FULL NAME"], words),
    (["password", "Password *"], words),
    (["dob", "Date of birth (YYYY-MM-DD)", "birthDate"], date),
    (["Passport No.", "passport_number"], lambda chance: f"X{chance.randrange(10**7):07}"),
    (["E-mail", "email"], lambda chance: f"u{chance.randrange(99)}@example.com"),
    (["Street address"], lambda chance: f"{chance.randint(1, 999)} Kevin Causeway, Apt. 699"),
]
HARMLESS = [
    ("id", ["1", "22", "333"]),
    ("plan", ["free", "pro", ""]),
    ("item", ['5" nail', "nut, small", "it's\r\nbig", "50%; off", "up\tdown"]),
]


def generated_table(chance):
    """The text, the dialect, and the rows. A personal cell is in a tuple."""
    columns = [
        (chance.choice(names), make)
        for names, make in chance.sample(PERSONAL, chance.randint(1, 4))
    ]
    columns += chance.sample(HARMLESS, chance.randint(0, 3))
    columns += [(f"c{n}", ["0", "1"]) for n in range(chance.choice([0, 0, 0, 100]))]
    chance.shuffle(columns)
    rows = [[heading for heading, _ in columns]]
    for _ in range(chance.choice([1, 3, 30])):
        rows.append(
            [(cells(chance),) if callable(cells) else chance.choice(cells) for _, cells in columns]
        )
    rows[:0] = chance.choice([[], [], [["Export of the third quarter"], []]])
    dialect = {
        "delimiter": chance.choice(",;\t|"),
        "lineterminator": chance.choice(["\r\n", "\n"]),
        "quotechar": chance.choice('"""\''),
        "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    if chance.random() < 0.2:
        dialect |= {"escapechar": "\\", "doublequote": False}
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(
        [[cell[0] if type(cell) is tuple else cell for cell in row] for row in rows]
    )
    return text.getvalue(), dialect, rows


def test_a_table_of_any_dialect_keeps_its_shape_and_comes_back_whole():
    for seed in range(600):
        text, dialect, rows = generated_table(random.Random(seed))
        redactor = Redactor()
        masked = redactor.mask_csv(text)
        for hidden in (masked, Redactor().redact_csv(text)):
            read = list(csv.reader(io.StringIO(hidden, newline=""), **dialect))
            shown = [
                [
                    (cell.startswith("[") and cell.index("]") == len(cell) - 1) or cell
                    for cell in row
                ]
                for row in read
            ]
            assert shown == [[type(cell) is tuple or cell for cell in row] for row in rows], (
                seed,
                text,
                hidden,
            )
        assert redactor.restore_csv(masked) == text, seed


@pytest.fixture
def vault(tmp_path, monkeypatch):
    monkeypatch.setenv("MASKAGENT_VAULT_KEY", generate_key())
    return tmp_path / "vault"


TABLE = "id;Surname;note\r\n1;Qörvath;late\r\n"


def test_a_heading_is_read_in_windows_1252():
    done = cli(
        "redact", "--column", "Größe=SIZE", input="Größe;Contraseña\r\n1;ñ ü".encode("cp1252")
    )
    assert done.stdout.decode("cp1252") == "Größe;Contraseña\r\n[SIZE];[PASSWORD]"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_vault_gives_the_same_bytes_back(vault, encoding):
    masked = cli(
        "redact", "--vault", vault, "--column", "note=REMARK", input=TABLE.encode(encoding)
    ).stdout
    assert masked == "id;Surname;note\r\n1;[PERSON_1];[REMARK_1]\r\n".encode(encoding)
    assert cli("restore", "--vault", vault, input=masked).stdout == TABLE.encode(encoding)
    assert b"rvath" not in vault.read_bytes() and vault.stat().st_mode & 0o077 == 0


def test_commands_that_share_a_vault_never_give_one_placeholder_twice(vault):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    running = [subprocess.Popen([*COMMAND, "redact", "--vault", vault], **pipes) for _ in range(3)]
    for number, process in enumerate(running):
        process.stdin.write(b"u%d@example.com " % number)
        process.stdin.close()
    masked = b"".join(process.stdout.read() for process in running)
    assert (
        cli("restore", "--vault", vault, input=masked).stdout
        == b"u0@example.com u1@example.com u2@example.com "
    )


def test_each_mistake_is_named_and_nothing_is_lost(vault, tmp_path, monkeypatch):
    (table := tmp_path / "a.csv").write_text(TABLE)
    before = table.read_bytes()
    done = cli("redact", table, "--column", "notes=REMARK", "-o", table)
    assert "no column 'notes'" in failure_line(done) and table.read_bytes() == before
    assert cli("redact", table, "--vault", vault).returncode == 0
    done = cli("restore", "--vault", vault, input=b"[PERSON_1] [PERSON_2]")
    assert (
        "never issued [PERSON_2]" in failure_line(done)
        and done.stdout.decode() == "Qörvath [PERSON_2]"
    )
    saved = vault.read_bytes()
    done = cli("redact", table, "--vault", vault, MASKAGENT_VAULT_KEY=cli("key").stdout.decode())
    assert "the key is wrong" in failure_line(done) and (done.stdout, vault.read_bytes()) == (
        b"",
        saved,
    )
    monkeypatch.delenv("MASKAGENT_VAULT_KEY")
    done = cli("redact", table, "--vault", tmp_path / "new")
    assert "maskagent key" in failure_line(done) and done.stdout == b""


def test_mail_as_another_library_writes_and_reads_it():
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Qorvath <zoe@example.com>", "Grüße, Zoë Qorvath"
    message.set_content("Grüße: +1 202 555 0143", cte="quoted-printable")
    message.add_alternative("<p>Grüße <b>Qorvath</b>", subtype="html", cte="base64")
    message.add_attachment(b"\x89PNG", "image", "png", filename="card.png")
    done = cli("redact", input=message.as_bytes())
    redacted = email.message_from_bytes(done.stdout, policy=email.policy.default)
    texts = [part.get_content().strip() for part in redacted.walk() if not part.is_multipart()]
    assert texts[:2] == ["Grüße: [PHONE]", "<p>Grüße <b>[PERSON]</b>"] and "dropped" in texts[2]
    assert redacted["Subject"] == "Grüße, [PERSON]" and b"orvath" not in done.stdout
    assert done.returncode == 0 and b"dropped (card.png, image/png)" in done.stderr


def test_a_folder_with_its_names(vault, tmp_path):
    files = {
        "a.csv": TABLE,
        "Qörvath/note.json": '{\n  "to": "Qörvath"\n}',
        "ann@example.com.txt": "x",
        "bob@example.com.txt": "y",
    }
    for name, text in files.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "in" / name).write_text(text, newline="")

    def content(folder):
        paths = [path for path in (tmp_path / folder).rglob("*") if path.is_file()]
        return {
            str(path.relative_to(tmp_path / folder)): path.read_bytes().decode() for path in paths
        }

    assert (
        cli("redact", tmp_path / "in", "-o", tmp_path / "masked", "--vault", vault).returncode == 0
    )
    assert "rvath" not in str(content("masked")) and "[PERSON_1]/note.json" in content("masked")
    assert (
        cli("restore", tmp_path / "masked", "-o", tmp_path / "back", "--vault", vault).returncode
        == 0
    )
    assert content("back") == files
    assert "new or empty" in failure_line(cli("redact", tmp_path / "in", "-o", tmp_path / "back"))

    (tmp_path / "in/scan.pdf").write_bytes(b"%PDF-1.4")
    done = cli("redact", tmp_path / "in", "-o", tmp_path / "redacted")
    assert done.returncode == 1 and b"scan.pdf is a PDF" in done.stderr
    assert content("redacted").keys() == {
        "a.csv",
        "[PERSON]/note.json",
        "[EMAIL].txt",
        "[EMAIL] (2).txt",
    }
