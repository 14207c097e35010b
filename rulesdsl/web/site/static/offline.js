// Has the service worker keep the site, and moves on to a newer one when that has been kept.

import { button, h } from "../dom.js";
import { t } from "../words.js";

const SHOWN_FOR = 5000; // milliseconds

function notice(...content) {
  return document.body.appendChild(h("p.site-notice", { role: "status" }, content));
}

/**
 * `begin` is for when the engine has been downloaded, so that nothing is fetched twice at once,
 * and `announce` for when it works. A browser allows none of this without HTTPS.
 */
export function keepOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return { begin() {}, announce() {} };
  const isFirstVisit = !workers.controller;
  let [controller, isInUse] = [workers.controller, false];
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (isInUse = true), { capture: true });

  workers.addEventListener("controllerchange", () => {
    const isNewer = Boolean(controller);
    controller = workers.controller;
    if (!isNewer) return;
    if (!isInUse) return location.reload();
    const offer = notice(
      t("A newer version has been published."),
      button(t("Reload"), () => location.reload()),
      button(t("Later"), () => offer.remove()),
    );
  });
  // A site on a home screen is more often resumed than opened.
  document.addEventListener("visibilitychange", () => document.hidden || begin());

  async function begin() {
    try {
      await (await workers.register("service-worker.js", { updateViaCache: "none" })).update();
    } catch {
      // There is no connection, or the browser keeps nothing. The next visit tries again.
    }
  }

  async function announce() {
    if (matchMedia("(display-mode: standalone)").matches) navigator.storage?.persist?.();
    if (!isFirstVisit) return;
    await workers.ready;
    const said = notice(t("This site now works offline."));
    setTimeout(() => said.remove(), SHOWN_FOR);
  }

  return { begin, announce };
}
