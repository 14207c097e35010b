"""Painting in the workbench's editor, on a small map and on one of 60 by 120: `python -m benchmarks.editor`."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from tests import workbench

RULES = """rulebook wide
scenario small: "small.yaml"
scenario large: "large.yaml"
terrain Ground:
    | name  | on  |
    | clear | hex |
    | woods | hex |
    | marsh | hex |
"""
SIZES = {"small": (12, 10), "large": (60, 120)}

# One move of the pointer in each frame. It gives the milliseconds from each frame to the next.
STROKE = """async surface => {
    const box = surface.querySelector(".drawing").getBoundingClientRect();
    const frames = [];
    for (let step = 0, last = await new Promise(requestAnimationFrame); step < 90; step++) {
        const clientX = box.x + box.width * (0.1 + step / 115);
        const clientY = box.y + box.height * (0.5 + Math.sin(step / 9) / 3);
        surface.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
    }
    return frames;
}"""


def scenario(columns, rows):
    """A third of it is woods, at random."""
    dice, places = random.Random(1), [(x, y) for x in range(1, columns + 1) for y in range(1, rows + 1)]
    woods = ", ".join(f"{x}.{y}" for x, y in places if dice.random() < 1 / 3)
    return f"map:\n  columns: {columns}\n  rows: {rows}\n  labels: C.R\n  terrain:\n    woods: [{woods}]\n"


def measure(page):
    page.get_by_role("button", name="marsh").click()
    box = page.locator(".surface").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(500)
    page.mouse.down()
    frames = sorted(page.locator(".surface").evaluate(STROKE))
    page.mouse.up()
    start = time.perf_counter()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved in").wait_for()
    return statistics.median(frames), frames[len(frames) * 95 // 100], time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder, workbench.browser() as browser:
        Path(folder, "wide.rules").write_text(RULES)
        for name, size in SIZES.items():
            Path(folder, f"{name}.yaml").write_text(scenario(*size))
        server, medians = workbench.Server(folder), []
        try:
            page = browser.new_page(viewport={"width": 1400, "height": 850})
            for name, size in SIZES.items():
                page.goto(f"{server.address}#/edit?book=wide.rules&scenario={name}")
                median, slow, save = measure(page)
                medians.append(median)
                print(f"{size}: a frame {median:.0f} ms, 95% within {slow:.0f} ms; a save {save:.1f} s")
        finally:
            server.stop()
        print(f"large / small: {medians[1] / medians[0]:.2f}")


if __name__ == "__main__":
    main()
