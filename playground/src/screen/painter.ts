// Turns a frame's commands into a picture. It runs in the program's worker, where even a frame of
// a million shapes cannot hold up the page. `docs/host-imports.md` gives the commands.

const [CLEAR, VIEW, RECTANGLE, CIRCLE, TEXT] = [1, 2, 3, 4, 5];
const COMMAND_SIZE = 24;
const LONGEST_SIDE = 2048;
const FONT = '"SF Mono", "Cascadia Code", Menlo, Consolas, "DejaVu Sans Mono", monospace';
const LINE_HEIGHT = 1.2;

type Size = [width: number, height: number];
type Pen = OffscreenCanvasRenderingContext2D;

let reused: Pen | null = null;
const decoder = new TextDecoder();

/** The picture has the shape of `window`, and as many pixels as `space` can show. */
export function paint(commands: Uint8Array, window: Size, space: Size): ImageBitmap {
  const pen = penFor(window, space);
  const fields = new DataView(commands.buffer, commands.byteOffset, commands.length);
  setView(pen, 0, 0, ...window);

  for (let next = 0; next + COMMAND_SIZE <= commands.length; ) {
    const start = next;
    next += COMMAND_SIZE;
    const word = (index: number) => fields.getUint32(start + 4 * index, true);
    const float = (index: number) => fields.getFloat32(start + 4 * index, true);
    const [x, y, width, height] = [float(2), float(3), float(4), float(5)];
    pen.fillStyle = `#${word(1).toString(16).padStart(8, "0")}`;
    switch (word(0)) {
      case CLEAR:
        clear(pen);
        break;
      case VIEW:
        if (width === 0) setView(pen, 0, 0, ...window);
        else setView(pen, x, y, width, height);
        break;
      case RECTANGLE:
        pen.fillRect(x, y, width, height);
        break;
      case CIRCLE:
        pen.beginPath();
        pen.arc(x, y, Math.abs(width), 0, 2 * Math.PI);
        pen.fill();
        break;
      case TEXT:
        write(pen, decoder.decode(commands.subarray(next, next + word(5))), x, y, width);
        next += word(5);
        break;
    }
  }
  return pen.canvas.transferToImageBitmap();
}

function penFor([width, height]: Size, space: Size): Pen {
  const [across, down] = space.map((side) => Math.min(side || LONGEST_SIDE, LONGEST_SIDE)) as Size;
  const scale = Math.min(across / width, down / height);
  const pixels = [width, height].map((side) => Math.max(1, Math.round(side * scale))) as Size;
  if (reused?.canvas.width !== pixels[0] || reused.canvas.height !== pixels[1]) {
    // The second option keeps it off the GPU, whose pictures are freed only by a thread that idles.
    const options = { alpha: false, willReadFrequently: true };
    reused = new OffscreenCanvas(...pixels).getContext("2d", options);
  }
  if (!reused) throw new Error("this browser cannot draw in a worker");
  return reused;
}

function setView(pen: Pen, left: number, top: number, width: number, height: number): void {
  pen.setTransform(pen.canvas.width / width, 0, 0, pen.canvas.height / height, 0, 0);
  pen.translate(-left, -top);
}

function clear(pen: Pen): void {
  pen.save();
  pen.resetTransform();
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.restore();
}

function write(pen: Pen, text: string, x: number, y: number, size: number): void {
  pen.font = `${size}px ${FONT}`;
  pen.textBaseline = "top";
  for (const [index, line] of text.split("\n").entries()) {
    pen.fillText(line, x, y + index * size * LINE_HEIGHT);
  }
}
