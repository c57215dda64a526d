"""`mask_image`, and pictures through `maskagent redact`."""

import pytest
from drawing import as_file, opened, written
from helpers import cli, failure_line, leaked
from leak_suite import read_pixels
from maskagent import MaskAgentError, Redactor, generate_key, pictures
from PIL import Image, ImageChops, PngImagePlugin

pytestmark = pytest.mark.browser_or_model

NOTE = written("Opening hours this week", "Write to zorblat@example.com today")


def assert_masked(file):
    seen = read_pixels(as_file(opened(file)))
    assert "Opening hours" in seen and not leaked(["zorblat"], seen)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"])
def test_each_format_comes_back_as_it_was_given(kind):
    redactor = Redactor()
    masked = redactor.mask_image(as_file(NOTE, kind))
    assert opened(masked).format == kind and redactor.restore("[EMAIL_1]") == "zorblat@example.com"
    assert_masked(masked)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Qorvath"})
    on_its_side = NOTE.rotate(90, expand=True)
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "Qorvath")
    files = as_file(on_its_side, "JPEG", exif=exif, comment="Qorvath"), as_file(NOTE, pnginfo=text)
    for file in files:
        masked = Redactor().redact_image(file + b"Qorvath")
        assert b"Qorvath" in file and b"Qorvath" not in masked and opened(masked).size == NOTE.size
        assert_masked(masked)


def test_transparency_neither_hides_a_value_nor_keeps_one():
    ink_on_nothing = Image.new("RGBA", NOTE.size)
    ink_on_nothing.putalpha(ImageChops.invert(NOTE.convert("L")))
    assert_masked(Redactor().mask_image(as_file(ink_on_nothing)))
    invisible = NOTE.convert("RGBA")
    invisible.putalpha(0)
    assert len(opened(Redactor().mask_image(as_file(invisible))).getcolors()) == 1


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "is damaged, or is none of"),
        (as_file(NOTE)[:900], "is damaged"),
        (as_file(NOTE, "TIFF", save_all=True, append_images=[NOTE]), "several frames"),
        (as_file(Image.new("1", (7000, 7000))), "40 million pixels"),
        ("photo.png", "the bytes of a picture"),
    ],
    ids=["empty", "cut short", "two pages", "too large", "a name"],
)
def test_what_cannot_be_masked_is_refused(file, cause):
    with pytest.raises(MaskAgentError, match=cause):
        Redactor().mask_image(file)


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setattr(pictures, "is_installed", lambda: False)
    with pytest.raises(MaskAgentError, match=r"maskagent\[pictures\]"):
        Redactor().mask_image(as_file(NOTE))


def test_the_command_masks_a_folders_pictures_with_its_other_files(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.png").write_bytes(as_file(written("High score by qorvath77")))
    (folder / "b.json").write_text('{"username": "qorvath77"}')
    vault, key = ["--vault", tmp_path / "vault"], {"MASKAGENT_VAULT_KEY": generate_key()}
    assert cli("redact", folder, "-o", tmp_path / "out", *vault, **key).returncode == 0
    seen = read_pixels((tmp_path / "out/a.png").read_bytes())
    assert "score" in seen and not leaked(["qorvath"], seen)
    done = cli("restore", tmp_path / "out", "-o", tmp_path / "back", *vault, **key)
    assert done.returncode == 0 and b"stays covered" in done.stderr


def test_the_command_takes_a_picture_from_a_pipe():
    assert_masked(cli("redact", input=as_file(NOTE, "JPEG")).stdout)
    assert "is damaged" in failure_line(cli("redact", input=as_file(NOTE)[:900]))
