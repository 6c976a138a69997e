// The viewfinder, which scans for as long as the page is in sight.

import { causeOf, element, sleep } from "./display.js";
import { payloadsIn } from "./pictures.js";
import { Sightings } from "./sightings.js";

const FRAME_SIDE = 1280;
const PAUSE_MS = 80;
const RETRY_MS = 2000;

/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The camera was refused. Allow it in the browser's settings for this site.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera could not be started. Another app may be using it.",
};

const video = element("video", HTMLVideoElement);
const torch = element("torch", HTMLButtonElement);
const hint = element("camera-hint", HTMLElement);

/** @param {string | null} why Null while the camera runs. */
function showOff(why) {
  element("camera-off", HTMLElement).hidden = why === null;
  element("camera-notice", HTMLElement).textContent = why && `${why} A photo or a pasted code still works.`;
  hint.textContent = "";
  torch.hidden = true;
}

/** @param {MediaStreamTrack} track */
function offerTorch(track) {
  torch.hidden = !Reflect.get(track.getCapabilities?.() ?? {}, "torch");
  torch.setAttribute("aria-pressed", "false");
  torch.onclick = async () => {
    const on = torch.getAttribute("aria-pressed") !== "true";
    await track.applyConstraints({ advanced: [/** @type {MediaTrackConstraintSet} */ ({ torch: on })] });
    torch.setAttribute("aria-pressed", String(on));
  };
}

export class Camera {
  #sightings = new Sightings();
  #wanted = false;
  #running = false;
  #onScan;
  #onArrival;
  #isPaused;

  /**
   * @param {(payload: string) => void} onScan
   * @param {() => void} onArrival Called while a new code is in view that cannot be scanned yet.
   * @param {() => boolean} isPaused
   */
  constructor(onScan, onArrival, isPaused) {
    this.#onScan = onScan;
    this.#onArrival = onArrival;
    this.#isPaused = isPaused;
    element("start-camera", HTMLElement).onclick = () => this.start();
    document.addEventListener("visibilitychange", () => this.#wanted && this.start());
  }

  /**
   * Whether a code is still in view. A camera that has stopped sees nothing.
   * @param {string} code
   */
  sees(code) {
    return this.#running && this.#sightings.has(code);
  }

  async start() {
    if (this.#running || document.hidden) return void (this.#wanted = true);
    if (!navigator.mediaDevices) return showOff("The camera needs a page that is served over HTTPS.");
    this.#running = true;
    /** @type {MediaStreamTrack | undefined} */
    let track;
    try {
      const size = { ideal: FRAME_SIDE };
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: size } });
      [track] = stream.getVideoTracks();
      video.srcObject = stream;
      await video.play();
      this.#wanted = true;
      showOff(null);
      offerTorch(track);
      navigator.wakeLock?.request().catch(() => {}); // Without it the screen only dims as usual.
      await this.#scan(track);
      showOff("The camera has stopped.");
    } catch (error) {
      this.#wanted = false;
      showOff((error instanceof Error && REFUSALS[error.name]) || `The camera failed: ${causeOf(error)}.`);
    } finally {
      track?.stop();
      this.#running = false;
    }
  }

  /** @param {MediaStreamTrack} track */
  async #scan(track) {
    while (track.readyState === "live" && !document.hidden) {
      try {
        if (video.videoWidth > 0 && !this.#isPaused()) this.#see(await payloadsIn(video, FRAME_SIDE));
        await sleep(PAUSE_MS);
      } catch {
        hint.textContent = "The code reader did not load. Trying again…";
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {string[]} codes */
  #see(codes) {
    if (this.#isPaused()) return;
    const { scan, isWaiting } = this.#sightings.see(codes, performance.now());
    const words = isWaiting ? "Show one code at a time" : "";
    if (hint.textContent !== words) hint.textContent = words;
    if (isWaiting) this.#onArrival();
    if (scan !== undefined) this.#onScan(scan);
  }
}
