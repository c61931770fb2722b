// Programs that draw, in a terminal or a window, and take keys while they run.

import { expect, type Page } from "@playwright/test";
import {
  button,
  colourAt,
  output,
  picture,
  playBricks,
  run,
  runExample,
  status,
  terminal,
  test,
  watchFireworks,
} from "./fixtures.js";

const TERMINAL = "use std.core.term\nuse std.os.time\n";
const WINDOW = "use std.os.ui.render\nuse std.os.ui.window\n";

async function stop(page: Page): Promise<void> {
  await button(page, "Stop").click();
  await expect(status(page)).toHaveText("Stopped");
  await expect.poll(() => page.workers().length).toBe(1);
}

const WAYS = { "through shared memory": "allow", "by suspending the program": "block" } as const;

for (const [way, serviceWorkers] of Object.entries(WAYS)) {
  test.describe(`keys arrive ${way}`, () => {
    test.use({ serviceWorkers });

    test("in a terminal", async ({ page }) => {
      expect(await page.evaluate(() => crossOriginIsolated)).toBe(serviceWorkers === "allow");
      await run(
        page,
        `${TERMINAL}tui_begin()
        print("none yet:", poll_key())
        mut key = 0
        while key != 3 {
           key = poll_key()
           if key != 0 { write_str(f"<{key}>") }
        }
        def line = input("line?")
        tui_end()
        print(line, input())`,
      );
      await expect(terminal(page)).toContainText("none yet: 0");
      await page.keyboard.insertText("é");
      for (const key of ["q", "ArrowUp", "Enter", "Control+c"]) await page.keyboard.press(key);
      await expect(terminal(page)).toContainText("<195><169><113><27><91><65><13><3>line?");
      for (const key of ["o", "k", "Control+j"]) await page.keyboard.press(key);
      await expect(output(page)).toHaveText("ok nil");
      await expect(button(page, "Run")).toBeFocused();
    });

    test("in a window", async ({ page }) => {
      await run(
        page,
        `${WINDOW}def win = init_window(20, 10, "<b>keys</b>")
        mut was_down = false
        while !window_should_close() {
           if key_pressed(KEY_7) { print("pressed") }
           if key_down(win, KEY_7) != was_down { print(key_down(KEY_7)) }
           was_down = key_down(KEY_7)
           end_frame()
        }
        print("closed", get_frame_time() > 0.0)`,
      );
      await expect(page.locator("#screen")).toContainText("<b>keys</b>");
      await page.keyboard.down("7");
      await page.keyboard.down("7");
      await expect(output(page)).toHaveText("pressed true");
      // Leaving the window lets go of its keys.
      await page.keyboard.press("Shift+Tab");
      await expect(output(page)).toHaveText("pressed true false");
      await button(page, "Close the window").press("Enter");
      await expect(output(page)).toHaveText("pressed true false closed true");
    });

    test("from the moment that a window shows, and not from an earlier one", async ({ page }) => {
      await page.evaluate(() => {
        const codes = ["KeyA", "KeyB"];
        // This runs as a window gets its name, so before the program hears that it is open.
        new MutationObserver((changes) => {
          const press = new KeyboardEvent("keydown", { code: codes.shift() ?? "" });
          changes[0]?.target.dispatchEvent(press);
        }).observe(document.querySelector("#screen") as Node, {
          subtree: true,
          attributeFilter: ["aria-label"],
        });
      });
      await run(
        page,
        `${WINDOW}init_window(20, 10, "first")
        close_window()
        init_window(20, 10, "second")
        end_frame()
        print(key_down(KEY_A), key_down(KEY_B))`,
      );
      await expect(output(page)).toHaveText("false true");
    });
  });
}

test.describe("the examples", () => {
  test.use({ serviceWorkers: "allow" });

  test("Bricks can be played, and Fireworks moves", async ({ page }) => {
    await runExample(page, "Bricks");
    await playBricks(page);
    await runExample(page, "Fireworks");
    await watchFireworks(page);
  });
});

test("a terminal shows cells in colour, follows its size, and can be left", async ({ page }) => {
  await run(
    page,
    `${TERMINAL}tui_canvas_loop(fn(c, z, w, h) {
       def text = f"{w} by {h}"
       for at in range(text.len) { canvas_set(c, at, 0, text[at]) }
       canvas_set(c, w - 1, h - 1, "█", 196, true)
       canvas_refresh(c)
    })`,
  );
  const firstRow = terminal(page).locator("> div").first();
  const expectItsSize = async () => {
    const rows = await terminal(page).locator("> div").allTextContents();
    const last = rows.at(-2)?.trimEnd() ?? "";
    expect(last).toMatch(/█$/);
    expect(rows[0]?.trim()).toBe(`${last.length} by ${rows.length - 1}`);
  };
  await expect(expectItsSize).toPass();
  await expect(terminal(page).getByText("█")).toHaveCSS("color", "rgb(255, 0, 0)");
  const before = await firstRow.innerText();
  await page.setViewportSize({ width: 900, height: 500 });
  await expect(firstRow).not.toHaveText(before);
  await expect(expectItsSize).toPass();

  await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Download .html")).toBeFocused();
  await stop(page);
  await expect(terminal(page)).toContainText("█");
});

test("a window shows shapes and text, in order and through its view", async ({ page }) => {
  await run(
    page,
    `${WINDOW}init_window(200, 100, "shapes")
    begin_frame_clear(BLUE)
    draw_rect(0, 0, 100, 50, RED)
    draw_rect(0, 0, 20, 20, [0.0, 0.0, 0.0, 0.2])
    draw_text(font_load_first([], 40), "█é", 20, 55, ORANGE)
    set_ortho_2d(-1, 1, 1, -1)
    draw_circle(0.5, 0.5, 0.2, GREEN)
    end_frame()
    print(framebuffer_size_f64())`,
  );
  await expect(output(page)).toHaveText("[200, 100]");
  const expected = [
    [0.05, 0.1, "204 0 0"],
    [0.45, 0.45, "255 0 0"],
    [0.55, 0.45, "0 0 255"],
    [0.16, 0.75, "255 128 0"],
    [0.75, 0.75, "0 255 0"],
    [0.84, 0.84, "0 0 255"],
  ] as const;
  for (const [across, down, colour] of expected) {
    expect(await colourAt(page, across, down), `${across}, ${down}`).toBe(colour);
  }
  await run(page, "print(1)");
  await expect(picture(page)).toHaveCount(0);
});

test("no flood of frames or of text holds up the page or ends the program", async ({ page }) => {
  const markup = "<script>1</script>\\x1b]8;;about:blank\\x07link\\x1b]8;;\\x07";
  await run(
    page,
    `${TERMINAL}tui_begin()
    for _ in range(20000) { write_str("0123456789") }
    while true { write_str("\\x1b[Hx\\x1b[2000000000b\\x1b[2000000000L${markup}") }`,
  );
  await expect(terminal(page)).toContainText("x<script>1</script>link");
  await expect(terminal(page).locator("script, a, [class*=underline]")).toHaveCount(0);
  await stop(page);

  await run(page, `${WINDOW}init_window(1e9, -5, "")\nwhile true { end_frame() }`);
  await expect(picture(page)).toBeVisible();
  await stop(page);
});

test("a panic shows under the terminal", async ({ page }) => {
  await run(page, `${TERMINAL}tui_begin()\nprint("drawn")\npanic("lost")`);
  await expect(status(page)).toHaveText("Exited with status 1");
  await expect(terminal(page)).toContainText("drawn");
  await expect(button(page, "main.ny:6:1")).toBeInViewport();
});

test("where keys cannot reach a program, it still draws, and the page says so", async ({
  page,
}) => {
  const removal = "delete WebAssembly.Suspending;";
  await page.addInitScript(removal);
  await page.context().route("**/program.worker*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: removal + (await response.text()) });
  });
  await page.reload();
  await runExample(page, "Fireworks");
  await expect(terminal(page)).toContainText(/Rockets: [2-9]/);
  await expect(page.locator("#screen")).toContainText("Keys do not reach the program");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("the keypad stands in for the keyboard", async ({ page }) => {
    await runExample(page, "Bricks");
    await expect(picture(page)).toBeInViewport({ ratio: 0.99 });
    await button(page, "Escape").tap();
    await expect(output(page)).toHaveText("Score: 0");
    await runExample(page, "Fireworks");
    await expect(terminal(page)).toContainText("Rockets:");
    await button(page, "Escape").tap();
    await expect(status(page)).toHaveText("Finished");
  });
});
