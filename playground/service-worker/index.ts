// Keeps a copy of the site for use offline, and adds the headers that static hosting does not send.
//
// A new release is installed beside the old one, and takes over when the last page has closed: an
// open page may yet ask for a script of its own release.

import { ISOLATION } from "./isolation.js";

declare const self: ServiceWorkerGlobalScope;
/** The build supplies the files to keep at once, those to keep once used, and a hash of them all. */
declare const FILES: string[];
declare const FILES_ON_DEMAND: string[];
declare const VERSION: string;

const { scope } = self.registration;
/** Other copies of the playground may live in other folders of the same host. */
const CACHE_PREFIX = `nytrix-playground ${scope} `;
const CACHE = CACHE_PREFIX + VERSION;
const PATIENCE_MS = 3000;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  if (request.mode !== "navigate") return event.respondWith(file(request).then(isolate));
  // Whatever else is in this folder keeps its own headers.
  const path = new URL(request.url).pathname.slice(new URL(scope).pathname.length);
  if (path === "" || path === "index.html") event.respondWith(page(request).then(isolate));
});

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((name) => new Request(name, { cache: "no-cache" })));
}

async function takeOver(): Promise<void> {
  const isStale = (name: string) => name.startsWith(CACHE_PREFIX) && name !== CACHE;
  await Promise.all((await caches.keys()).filter(isStale).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The server's, if it answers in time, so that a new release shows at once. */
async function page(request: Request): Promise<Response> {
  const kept = await caches.match(scope, { cacheName: CACHE, ignoreVary: true });
  if (!kept) return fetch(request);
  const fresh = fetch(request).then(
    (response) => (response.status >= 400 ? kept : response),
    () => kept,
  );
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh, late]);
}

/** From any release, since the name of a script has the hash of its contents in it. */
async function file(request: Request): Promise<Response> {
  const kept = await caches.match(request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && FILES_ON_DEMAND.some((name) => request.url === new URL(name, scope).href)) {
    const cache = await caches.open(CACHE);
    // With no room to keep it, the file is still of use now.
    await cache.put(request, response.clone()).catch(() => {});
  }
  return response;
}

function isolate(response: Response): Response {
  // A redirect cannot be copied. The request that follows it comes here too.
  if (response.status === 0) return response;
  const isolated = new Response(response.body, response);
  for (const [name, value] of Object.entries(ISOLATION)) isolated.headers.set(name, value);
  return isolated;
}
