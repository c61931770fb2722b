import { scenario } from "./scenario.js";

scenario()
  .catch(String)
  .then((result) => postMessage(result));
