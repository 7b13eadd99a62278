import base64
import io
import os
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from sirr_bench.cli.main import main
from sirr_bench.images import write_pixels
from sirr_bench.reporting import cases
from sirr_bench.reporting.comparison import compare
from sirr_bench.reporting.report import write_report
from sirr_bench.reporting.rows import Row
from tests.reporting.fake_results import HOSTILE, write_results

RED, GREEN, BLUE = range(3)


@pytest.fixture
def pictures(tmp_path):
    """A red mixture, a blue truth and a green output."""
    for channel in (RED, BLUE, GREEN):
        write_pixels(tmp_path / f"{channel}.png", np.tile(255 * np.eye(3, dtype=np.uint8)[channel], (30, 40, 1)))
    return [tmp_path / f"{channel}.png" for channel in (RED, BLUE, GREEN)]


@pytest.fixture
def browser():
    binary, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("Chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    quiet = ["disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"]
    as_root = ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in ("headless", "window-size=1000,800", "disable-dev-shm-usage", *quiet, *as_root):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def test_in_a_browser_the_slider_moves_and_names_stay_text(tmp_path, pictures, browser):
    sets = {HOSTILE[1]: [21, 25]}
    folders = [write_results(tmp_path / f"r{n}", sets, name, pictures=pictures) for n, name in enumerate(HOSTILE)]
    assert main(["report", *map(str, folders), "--title", HOSTILE[1], "--out", str(tmp_path / "report.html")]) == 0
    browser.get((tmp_path / "report.html").as_uri())
    tabs = browser.find_elements(By.CSS_SELECTOR, "#cases button")
    assert [tab.text for tab in tabs] == HOSTILE
    assert (browser.title, len(browser.find_elements(By.TAG_NAME, "script"))) == (HOSTILE[1], 1)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []

    tabs[1].click()
    slider = browser.find_elements(By.CSS_SELECTOR, "#cases .page")[1].find_element(By.CLASS_NAME, "slider")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", slider)

    def colours():
        shot = np.asarray(Image.open(io.BytesIO(slider.screenshot_as_png)).convert("RGB"))
        return [shot[-20, int(share * shot.shape[1])].argmax() for share in (0.2, 0.5, 0.85)]

    assert colours() == [RED, GREEN, BLUE]
    width = slider.size["width"]
    grab = ActionChains(browser, duration=0).move_to_element_with_offset(slider, -width // 6, 0).click_and_hold()
    grab.move_by_offset(width // 4, 0).release().perform()
    assert colours() == [RED, RED, BLUE]
    slider.find_elements(By.TAG_NAME, "input")[1].send_keys(Keys.END)
    assert colours() == [RED, RED, GREEN]


def test_cases_are_the_extremes_and_the_error_map_shows_the_error(tmp_path, pictures):
    values = [25, 18, 30, 21, 19, 22, 27, 20]
    comparison = compare([write_results(tmp_path / "a", {"s": values}, pictures=pictures)])
    (gallery,) = cases.galleries(comparison, "psnr")
    assert [case.image.scores["psnr"] for case in (*gallery.best, *gallery.worst)] == [30, 27, 25, 18, 19, 20]
    error = Image.open(io.BytesIO(base64.b64decode(gallery.best[0].pictures["error"].split(",")[1])))
    assert np.asarray(error)[0, 0] == pytest.approx(cases.ERROR_COLOURS[-1].astype(int), abs=4)


def test_540_images_and_8_methods_stay_under_20_megabytes(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    noise = rng.integers(0, 256, (400, 540, 3), dtype=np.uint8)  # compresses worse than any photograph
    pictures = [tmp_path / f"{layer}.bmp" for layer in range(3)]
    for path in pictures:
        Image.fromarray(noise).save(path)
    encode, encoded = cases._data_address, {}

    def encode_noise_once(pixels, most_bytes):
        return encoded.get(most_bytes) or encoded.setdefault(most_bytes, encode(noise, most_bytes))

    monkeypatch.setattr(cases, "_data_address", encode_noise_once)
    options = {"pictures": pictures, "metrics": ["psnr", "ssim", "lpips", "niqe", "fid"], "shots": 4}
    sets = [{"a": rng.normal(22, 2, 540)} for _ in range(8)]
    folders = [write_results(tmp_path / f"m{index}", each, **options) for index, each in enumerate(sets)]
    write_report(compare(folders, reference="unprocessed input"), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_bytes()
    assert (page.count(b"<circle"), page.count(b"<img")) == (540 * 8 * 4, 8 * 6 * 4)
    assert len(page) < 20_000_000
    assert not re.search(rb"https?://", page)


def test_a_report_is_written_without_pictures_or_even_results(tmp_path, pictures):
    folder = write_results(tmp_path / "a", {"s": [21, 22]}, pictures=pictures, metrics=["psnr", "fid"])
    pictures[-1].unlink()
    write_report(compare([folder]), tmp_path / "report.html")
    assert "moved or changed" in (tmp_path / "report.html").read_text(encoding="utf-8")
    write_report(compare([Row("a", reason="failed")]), tmp_path / "report.html")
    assert "(failed)" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_only_an_earlier_report_is_replaced(tmp_path):
    folder = write_results(tmp_path / "a", {"s": [21, 22]})
    arguments = ["report", str(folder), "--out"]
    assert [main([*arguments, str(tmp_path / "r.html")]) for _ in range(2)] == [0, 0]
    before = (folder / "results.json").read_bytes()
    assert main([*arguments, str(folder / "results.json")]) == 1
    assert (folder / "results.json").read_bytes() == before
