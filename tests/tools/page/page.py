"""report.html in a browser, with what a user does to it. Scripts only look; all input is the driver's."""

import itertools
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any, Optional

from selenium.webdriver import ActionChains, Chrome, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

Point = tuple[int, int]  # in the window

KERNELS = Path(__file__).with_name("kernels.asc")
VISITS = itertools.count()  # in the address, so that each visit loads the page anew

# A point in the first solid patch of a colour, such as "load", on the timeline.
PATCH_OF = """
    const canvas = document.querySelector('canvas'), box = canvas.getBoundingClientRect();
    const wanted = parseInt(getComputedStyle(canvas).getPropertyValue(`--${arguments[0]}`).slice(1) + 'ff', 16);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const pixels = new DataView(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const [wide, high] = [arguments[1], arguments[2]];
    const matches = (x, y) => pixels.getUint32(4 * (y * canvas.width + x)) === wanted;
    for (let y = 0; y + high <= canvas.height; ++y) {
        for (let x = 0, run = 0; x < canvas.width; ++x) {
            run = matches(x, y) && matches(x, y + high - 1) ? run + 1 : 0;
            if (run >= wide) return [box.left + x - (wide >> 1), box.top + y + (high >> 1)].map(Math.round);
        }
    }
    return null;
"""


def built(target: str) -> str:
    return os.environ[f"PATH_OF_{target.upper()}"]


def place_of(tag: str) -> str:
    """The line of kernels.asc that has `// @tag`, as the page names it."""
    lines = KERNELS.read_text().splitlines()
    return f"kernels.asc:{next(at for at, line in enumerate(lines, 1) if line.endswith(f'// @{tag}'))}"


class Report:
    """A folder in which davsim runs and leaves its report."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.html = folder / "report.html"

    def run(self, *arguments: str) -> "Report":
        command = [built("davsim"), "run", "--report", ".", *arguments]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, errors="replace")
        assert self.html.exists(), result.stderr
        self.json = json.loads((self.folder / "report.json").read_text())
        return self

    def run_rows(self, fault: int = 0, rows: int = 4, blocks: int = 1, y: str = "", name: str = "c.toml") -> "Report":
        """Runs the kernel of kernels.asc, which doubles rows of 64 threes. `y` replaces the output's keys."""
        shape = f"shape = [{rows}, 64]"
        y = y or f"{shape}\nexpect.fill = 6"
        (self.folder / name).write_text(
            f"kernel = '{built('page_kernels')}'\nblocks = {blocks}\n[[arg]]\n{y}\n[[arg]]\n{shape}\nfill = 3\n"
            f"[[arg]]\nvalue = {rows}\n[[arg]]\nvalue = {fault}\n"
        )
        return self.run(name)

    def rewrite(self, detailed: Optional[list[dict[str, Any]]] = None) -> "Report":
        """Writes the page anew from `json`, which a test has changed."""
        record = json.dumps({"report": self.json, "detailed": detailed or []}).encode()
        self.html.write_bytes(subprocess.check_output([built("write_page")], input=record, cwd=self.folder))
        return self


class Page:
    def __init__(self, driver: Chrome) -> None:
        self.driver = driver

    def resize(self, width: int, scheme: str = "light") -> None:
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, report: Report, address: str = "") -> None:
        self.driver.get(f"{report.html.as_uri()}?{next(VISITS)}{address}")
        self.settle()

    def settle(self) -> None:
        """Waits until the page has painted, and has stopped scrolling."""
        self.driver.execute_async_script("""
            const done = arguments[0];
            const wait = last => requestAnimationFrame(() => scrollY === last ? done() : wait(scrollY));
            wait(null);
        """)

    def value(self, expression: str, *arguments: Any) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def find(self, selector: str, text: str = "") -> WebElement:
        script = "[...document.querySelectorAll(arguments[0])].find(node => node.textContent.includes(arguments[1]))"
        found: Optional[WebElement] = self.value(script, selector, text)
        assert found, f"no {selector} with {text!r}"
        return found

    def texts(self, selector: str) -> list[str]:
        """Of those that are displayed."""
        script = "[...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility())"
        return list(self.value(script + ".map(node => node.innerText)", selector))

    def text(self, selector: str) -> str:
        return str(self.value("arguments[0].innerText", self.find(selector)))

    def count(self, selector: str) -> int:
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def sections(self) -> list[str]:
        return list(self.value("[...document.querySelectorAll('section')].map(box => box.id)"))

    def has_focus(self, selector: str) -> bool:
        return bool(self.value("document.activeElement.matches(arguments[0])", selector))

    def box(self, selector: str) -> dict[str, float]:
        return dict(self.value("arguments[0].getBoundingClientRect().toJSON()", self.find(selector)))

    def is_in_sight(self, selector: str) -> bool:
        box = self.box(selector)
        return bool(box["top"] >= -1 and box["bottom"] <= self.value("innerHeight"))

    def cycles_shown(self) -> tuple[int, int]:
        first, last = re.findall(r"\d+", self.text("#range").replace(",", ""))
        return int(first), int(last)

    def patch_of(self, hue: str, wide: int = 7, high: int = 9) -> Point:
        point = self.driver.execute_script(PATCH_OF, hue, wide, high)
        assert point, f"the timeline has no patch of {hue}"
        return point[0], point[1]

    def _actions(self, point: Optional[Point] = None) -> ActionChains:
        actions = ActionChains(self.driver, duration=0)
        if point:
            actions.w3c_actions.pointer_action.move_to_location(*point)
            actions.w3c_actions.key_action.pause()
        return actions

    def _perform(self, actions: ActionChains) -> None:
        actions.perform()
        self.settle()

    def click(self, selector: str, text: str = "") -> None:
        self.find(selector, text).click()
        self.settle()

    def click_at(self, point: Point) -> None:
        self._perform(self._actions(point).click())

    def hover(self, point: Point) -> None:
        self._perform(self._actions(point))

    def drag(self, point: Point, right: int) -> None:
        self._perform(self._actions(point).click_and_hold().move_by_offset(right, 0).release())

    def wheel(self, point: Point, down: int, control: bool = False) -> None:
        if control:
            self._actions().key_down(Keys.CONTROL).perform()
        self._perform(self._actions().scroll_from_origin(ScrollOrigin.from_viewport(*point), 0, down))
        if control:
            self._actions().key_up(Keys.CONTROL).perform()

    def press(self, *keys: str) -> None:
        self._perform(self._actions().send_keys(*keys))

    def press_until(self, key: str, selector: str, text: str = "") -> None:
        """Presses a key until an element has the text. `:focus` in the selector follows the keyboard."""
        for _ in range(60):
            if any(text in each for each in self.texts(selector)):
                return
            self._actions().send_keys(key).perform()
        raise AssertionError(f"{key!r} never led to {selector} with {text!r}")

    def back(self) -> None:
        self.driver.back()
        self.settle()

    def reload(self) -> None:
        self.driver.refresh()
        self.settle()
