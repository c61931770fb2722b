import { TerminalView } from "../screen/terminal.js";
import { play } from "./player.js";

play(TerminalView);
