// Starts the service worker. A page is isolated only if it came through that, so the first visit
// loads twice, unless the user has already begun.

export async function startServiceWorker(): Promise<void> {
  // The development server sends the headers itself, and plain HTTP has no service workers.
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  let hasBegun = false;
  for (const type of ["keydown", "pointerdown", "input"]) {
    addEventListener(type, () => (hasBegun = true), { capture: true, once: true });
  }
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (!crossOriginIsolated && !hasBegun) location.reload();
  });
  // Where storage is forbidden, the page goes on without it.
  await navigator.serviceWorker.register("./service-worker.js").catch(console.warn);
}
