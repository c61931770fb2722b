import { play } from "./player.js";

play(undefined);
