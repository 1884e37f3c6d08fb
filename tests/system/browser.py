"""Headless Chromium, and a page in it as its reader meets it."""
import base64
import os
import shutil

from harness import eventually, run
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]
DESKTOP = (1400, 1000)
PHONE = (390, 844)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def each(self, selector, function):
        return self.value(f"[...document.querySelectorAll(arguments[0])].map({function})", selector)

    def texts(self, selector):
        return self.each(selector, "e => e.textContent")

    def rows(self, table):
        return self.each(f"{table} tbody tr", "row => [...row.cells].map(cell => cell.textContent.trim()).join(' | ')")

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd")))

    def lines(self, selector):
        """How many lines the paths of the map draw."""
        return "".join(self.each(selector, "path => path.getAttribute('d')")).count("M")

    def can_see(self, selector):
        """Whether the first of these is wholly in the window, and covered by no other part of the page."""
        return self.each(selector, """e => {
            const { left, right, top, bottom } = e.getBoundingClientRect();
            const above = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
            return left >= 0 && right <= innerWidth && top >= -1 && bottom <= innerHeight + 1 && right > left &&
                (e.closest("svg") ?? e).contains(above);
        }""")[0]

    def click(self, selector, text):
        self.all(selector)[self.texts(selector).index(text)].click()

    def type(self, selector, text):
        [field] = self.all(selector)
        field.send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def search(self, text):
        """Pastes the text, and gives the title of what is found."""
        self.value("Object.assign(document.getElementById('search'), { value: arguments[0] })"
                   ".dispatchEvent(new Event('input'))", text)
        return self.texts("#inspector h2")[0]

    def printed(self):
        """The text of the page as a PDF."""
        pdf = base64.b64decode(self.driver.execute_cdp_cmd("Page.printToPDF", {})["data"])
        return run(["pdftotext", "-raw", "-", "-"], input=pdf).out


class Browser:
    def __enter__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def _has_loaded(self, uri):
        """On a busy machine, get() can return before the page has loaded, or on another page."""
        if self.driver.current_url != uri:
            self.driver.get(uri)
        return self.driver.execute_script(
            "return location.href == arguments[0] && document.readyState == 'complete'", uri)

    def show(self, path, address="", size=DESKTOP):
        assert path.exists()
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size == PHONE})
        # Otherwise a new address would not load the page anew.
        for uri in "about:blank", path.as_uri() + address:
            eventually(lambda: self._has_loaded(uri))
        return Page(self.driver)
