"""A person at the example app in Chromium, who only clicks and types."""

from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.support import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 720}

# Waits until the list of moves has that entry.
SHOWN = """async (version) => {
  for (const end = Date.now() + 30_000; !document.querySelector("[data-slot=history]")?.children[version]; ) {
    if (Date.now() > end) throw new Error(`Entry ${version} never came: ${document.body.innerText}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}"""

# Where to click next for that move, while moves are on offer.
TARGET = """([move, legal]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const fits = ({ dataset }, move) =>
    dataset.move.split(" ").includes(move.type) &&
    Object.keys(move).every((name) => !(name in dataset) || dataset[name] === String(move[name]));
  const [picked, buttons] = [all(".picked"), all(".move")];
  if (!buttons.length) return null;
  const left = legal.filter((each) => picked.every((part) => fits(part, each))).map(JSON.stringify);
  const parts = [...all(".open").filter((part) => fits(part, move)), ...(buttons.length === 1 ? picked : [])];
  for (const target of [...parts, buttons[left.indexOf(JSON.stringify(move))]]) {
    target.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = target.getBoundingClientRect();
    const middle = [x + width / 2, y + height / 2];
    if (document.elementFromPoint(...middle).closest(".open, .picked, .move") === target) {
      return [parts.includes(target) ? "drawing" : "button", ...middle];
    }
  }
  throw new Error("Something covers the button.");
}"""

VIOLATIONS = "axe.run({preload: false, resultTypes: ['violations']}).then((results) => results.violations)"


class Visitor:
    """Has a browser profile of their own. `trouble` has each error."""

    def __init__(self, browser, url, name, **device):
        self.url, self.name, self.heard, self.trouble = url, name, [], []
        self.touch = device.get("has_touch", False)
        self.context = browser.new_context(**{"viewport": WIDE} | device)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.trouble.append(error))
        self.page.on("dialog", lambda dialog: self.trouble.append(dialog))
        self.page.on("request", lambda sent: sent.url.startswith(url) or self.trouble.append(sent.url))

    def listen(self):
        """From now on, `heard` gets each answer of the server."""
        self.page.on("requestfinished", self._hear)

    def _hear(self, request):
        # A page that has been left takes its answers with it.
        with suppress(Error):
            self.heard.append((request.url.removeprefix(self.url), request.response().text()))

    def slot(self, name):
        return self.page.locator(f'[data-slot="{name}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def open_table(self, game="peng", seats=2, clock=""):
        """The invitation links."""
        self.page.goto(self.url)
        self.page.get_by_label("Your name").fill(self.name)
        for field, value in (("game", game), ("seats", seats), ("clock", clock)):
            self.page.locator(f"[name={field}]").select_option(value=str(value))
        self.button("Open a table").click()
        expect(links := self.page.get_by_label("Invitation to seat")).to_have_count(seats - 1)
        self.table = self.page.url.rpartition("/")[2]
        return [link.input_value() for link in links.all()]

    def join(self, link):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(self.name)
        self.button("Take my seat").click()

    def wait_for(self, version):
        self.page.evaluate(SHOWN, version)

    def move(self, view, move=None):
        """Clicks on the parts that mean the move, and on its button if that is needed. Says which made it."""
        legal = view.to_json()["legal_moves"]
        move = legal[view.legal_moves().index(move) if move else 0]["move"]
        click = self.page.touchscreen.tap if self.touch else self.page.mouse.click
        self.wait_for(view.version)
        while target := self.page.evaluate(TARGET, [move, [each["move"] for each in legal]]):
            kind, x, y = target
            click(x, y)
        return kind

    def receipt(self):
        with self.page.expect_download() as download:
            self.button("my receipt").click()
        return download.value.path().read_bytes()

    def violations(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate(VIOLATIONS)
        return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]
