import mandelbrot from "./mandelbrot.ny?raw";
import shapes from "./shapes.ny?raw";
import welcome from "./welcome.ny?raw";
import words from "./words.ny?raw";

export { welcome };

export const examples = new Map([
  ["Welcome", welcome],
  ["Enums and match", shapes],
  ["Counting words", words],
  ["Mandelbrot set", mandelbrot],
]);
