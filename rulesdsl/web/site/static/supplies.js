// What an engine is started from: the downloads, and an image of an engine that has already read the rules.
// The first visit makes the image, which takes a while, and the browser keeps it.

import { t } from "../words.js";
import { EngineWorker } from "./engines.js";

const DOWNLOADING = 0.3; // its share of a first visit's progress
const STORE = "images";

/** The result of one request to this site's database; undefined if storage is off or full. */
function inStore(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`rulesdsl ${new URL("..", import.meta.url).pathname}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => resolve(opening.result);
  })
    .then(
      (database) =>
        new Promise((resolve, reject) => {
          const transaction = database.transaction(STORE, mode);
          const request = act(transaction.objectStore(STORE));
          transaction.oncomplete = () => resolve(request.result);
          transaction.onabort = reject;
          database.close();
        }),
    )
    .catch(() => undefined);
}

async function download({ address }, arrived) {
  const unreachable = () => new Error(t("{address} could not be fetched. Check the connection.", { address }));
  try {
    const response = await fetch(address);
    if (!response.ok) throw unreachable();
    const [stream, parts] = [response.body.getReader(), []];
    for (let part; (part = (await stream.read()).value); arrived(part.length)) parts.push(part);
    return new Blob(parts);
  } catch {
    throw unreachable();
  }
}

async function downloadAll(downloads, report) {
  const total = Object.values(downloads).reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const arrived = (bytes) => report(Math.min(1, (done += bytes) / total));
  const named = async ([name, each]) => [name, await download(each, arrived)];
  const all = Object.entries(downloads).map(named);
  await Promise.allSettled(all); // so that no progress is reported after a failure
  return Object.fromEntries(await Promise.all(all));
}

async function load(downloads, display, downloaded) {
  const key = JSON.stringify(Object.values(downloads).map(({ address }) => address));
  const kept = await inStore("readonly", (store) => store.get(key));
  if (!kept) display.progress(t("Downloading…"), 0);
  const files = await downloadAll(
    downloads,
    (share) => kept || display.progress(t("Downloading…"), share * DOWNLOADING),
  );
  downloaded();
  if (kept) {
    const supplies = { files, image: kept };
    const first = await EngineWorker.start(supplies).catch(() => null); // the image may have been damaged
    if (first) return { supplies, first };
  }
  const preparing = (share) =>
    display.progress(t("Getting ready. Later visits will start quickly."), DOWNLOADING + share * (1 - DOWNLOADING));
  preparing(0);
  const first = await EngineWorker.start({ files }, preparing);
  await inStore("readwrite", (store) => (store.clear(), store.put(first.image, key)));
  return { supplies: { files, image: first.image }, first };
}

/** Gives a `first` worker and the `supplies` for more. After a failure it waits for the reader to try again. */
export async function loadEngine(downloads, display, downloaded) {
  for (;;) {
    try {
      return await load(downloads, display, downloaded);
    } catch (error) {
      await display.failed(error.message);
    }
  }
}
