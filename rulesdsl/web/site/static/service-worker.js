// Keeps one whole version of the site, and answers from it. `SITE`, which lists it, is written above by `publish`.

const FAMILY = `rulesdsl ${registration.scope} `; // other sites may share this origin
const CACHE = FAMILY + SITE.version;

/** The query gets past any cache on the way. The copy forgets redirects, which a page may not be opened through. */
async function fetched(address, query = "") {
  const response = await fetch(address + query);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return new Response(await response.blob(), { headers: { "Content-Type": response.headers.get("Content-Type") } });
}

/** If any file is missing, the older version stays. A download never changes, so one that is held will do. */
async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all([
    ...SITE.pages.map(async (page) => cache.put(page, await fetched(page, `?${SITE.version}`))),
    ...SITE.downloads.map(async (each) => cache.put(each, (await caches.match(each)) ?? (await fetched(each)))),
  ]);
  await skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await clients.claim();
}

async function respond(request) {
  const address = request.url.split(/[?#]/)[0];
  const kept = await caches.match(address === registration.scope ? "index.html" : address, { cacheName: CACHE });
  return kept ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(respond(event.request)));
