"""Films the editor's step: the game beside the page, which is driven in Chromium."""

import io
import shutil
import sys
import time

from PIL import Image
from playwright.sync_api import sync_playwright

import oomph.editor

PAGE = {"width": 720, "height": 540}


def tune(player, show):
    """Picks the splat, and drags its kick. `show` is given each picture of the page."""
    sys.argv[0] = player.game.__file__  # which the page shows
    player.slimes()[0].x = 900
    with oomph.editor.serve(player.game.feel) as editor, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=PAGE)
        page.goto(editor.url)

        def watch(frames):
            for count, _ in enumerate(frames):
                if count % 6 == 0:
                    time.sleep(0.05)  # the page hears from the game in real time
                    show(Image.open(io.BytesIO(page.screenshot())))
                yield

        yield from watch(player.kill(player.slimes()[0]))
        yield from watch(player.wait(0.6))
        for selector in '[data-key="recent responses splat"]', "[data-type=kick] .name":
            page.click(selector)
            yield from watch(player.wait(0.6))
        for distance in 9, 12, 16:
            page.get_by_label("distance, typed").fill(str(distance))
            page.keyboard.press("Enter")
            yield from watch(player.wait(0.7))


def beside(game, page):
    both = Image.new("RGB", (game.width + page.width, game.height))
    both.paste(game)
    both.paste(page, (game.width, 0))
    return both.resize((1008, 324), Image.Resampling.LANCZOS)
