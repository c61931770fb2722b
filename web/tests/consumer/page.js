import { scenario } from "./scenario.js";

const show = (id, result) => {
  document.getElementById(id).textContent = JSON.stringify(result);
};

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.addEventListener("message", ({ data }) => show("worker", data));
scenario()
  .catch(String)
  .then((result) => show("page", result));
