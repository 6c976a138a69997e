// The page's side of service-worker.js.

/**
 * Has the site saved on this device, or saved again if the browser has dropped any of it.
 * @returns {Promise<boolean>} Whether all of it is there now.
 */
export async function keepSite() {
  const registration = await navigator.serviceWorker?.register("service-worker.js").catch(() => null);
  const worker = registration?.active;
  if (!worker) return false;
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(null, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}
