// The bar between the editor and the panes, which shares the width out between them.

import { element } from "./dom.js";

const [LEAST_PERCENT, MOST_PERCENT] = [20, 80];
const STEPS: Record<string, number> = { ArrowLeft: -5, ArrowRight: 5 };

export function connectDivider(): void {
  const divider = element("divider", HTMLElement);
  const main = element("panels", HTMLElement);
  const moveTo = (wanted: number) => {
    const percent = Math.max(LEAST_PERCENT, Math.min(wanted, MOST_PERCENT));
    divider.ariaValueNow = String(Math.round(percent));
    main.style.setProperty("--editor-width", `${percent}%`);
  };

  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const { left, width } = main.getBoundingClientRect();
    moveTo((100 * (clientX - left)) / width);
  });
  divider.addEventListener("keydown", ({ key }) => {
    const step = STEPS[key];
    if (step) moveTo(Number(divider.ariaValueNow) + step);
  });
}
