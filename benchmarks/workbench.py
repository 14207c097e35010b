"""How fluid the workbench is with 100 units, beside the 10 of the teaching scenario. It needs chromium.

Run from the top of the checkout: python -m benchmarks.workbench
"""

import statistics
import tempfile

from tests.workbench import Server, browser

FRAMES, MOVES = 120, 20

# The time from one frame to the next while the map is panned and zoomed on every frame.
DRAG = """async (frames) => {
    const surface = document.querySelector(".map .surface");
    const gaps = [];
    let last = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < frames; frame++) {
        const outward = frame % 40 < 20;
        surface.dispatchEvent(new KeyboardEvent("keydown", { key: outward ? "ArrowLeft" : "ArrowRight" }));
        surface.dispatchEvent(new WheelEvent("wheel", { deltaY: outward ? -40 : 40, clientX: 800, clientY: 400 }));
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""

# The time from a click on the first option until the next position is drawn. The other side plays at random.
ANSWER = """async (moves) => {
    const waits = [];
    const until = async (test) => { while (!test()) await new Promise(requestAnimationFrame); };
    while (waits.length < moves) {
        await until(() => document.querySelector(".question[data-kind]"));
        const question = document.querySelector(".question");
        if (question.dataset.kind === "selection") question.querySelector(".chip").click();
        const began = performance.now();
        question.querySelector(question.dataset.kind === "decision" ? "[data-word]" : ".primary").click();
        await until(() => !question.isConnected);
        waits.push(performance.now() - began);
    }
    return waits;
}"""


def measure(page, address: str, scenario: str) -> tuple[float, float]:
    """Milliseconds, as medians: a frame, and from a click on an answer until the next question is drawn."""
    page.goto(f"{address}#/play?book=gts_demo")
    page.get_by_label("Scenario").select_option(scenario)
    page.locator("select").last.select_option("random")
    page.get_by_role("button", name="Begin").click()
    page.wait_for_selector(".question[data-kind]")
    return statistics.median(page.evaluate(DRAG, FRAMES)), statistics.median(page.evaluate(ANSWER, MOVES))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, browser() as chromium:
        server = Server(folder)
        try:
            page = chromium.new_page(viewport={"width": 1400, "height": 850})
            small, large = (measure(page, server.address, scenario) for scenario in ("intro", "river"))
        finally:
            server.stop()
    for what, few, many in zip(("a frame while panning and zooming", "an answer"), small, large, strict=True):
        print(f"{what}: {many:.0f} ms with 100 units, {few:.0f} ms with 10; ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
