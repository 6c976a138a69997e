// The viewfinder, which scans for as long as the page is in sight.

import { causeOf, element } from "./display.js";
import { payloadsIn } from "./pictures.js";
import { Sightings } from "./sightings.js";

const FRAME_SIDE = 1280;
const PAUSE_MS = 80;

/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The camera was refused. Allow it in the browser's settings for this site.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera could not be started. Another app may be using it.",
};

const video = element("video", HTMLVideoElement);
const torch = element("torch", HTMLButtonElement);

/** @param {string | null} why Null while the camera runs. */
function showOff(why) {
  element("camera-off", HTMLElement).hidden = why === null;
  element("camera-notice", HTMLElement).textContent = why && `${why} A photo or a pasted code still works.`;
  torch.hidden = true;
}

/** @param {MediaStreamTrack} track */
function offerTorch(track) {
  torch.hidden = !Reflect.get(track.getCapabilities?.() ?? {}, "torch");
  torch.ariaPressed = "false";
  torch.onclick = async () => {
    const on = torch.ariaPressed !== "true";
    await track.applyConstraints({ advanced: [/** @type {MediaTrackConstraintSet} */ ({ torch: on })] });
    torch.ariaPressed = String(on);
  };
}

export class Camera {
  #sightings = new Sightings();
  #wanted = false;
  #running = false;
  #onScan;
  #isPaused;

  /**
   * @param {(payload: string | Uint8Array) => void} onScan
   * @param {() => boolean} isPaused
   */
  constructor(onScan, isPaused) {
    this.#onScan = onScan;
    this.#isPaused = isPaused;
    element("start-camera", HTMLElement).onclick = () => this.start();
    document.addEventListener("visibilitychange", () => this.#wanted && this.start());
  }

  /** Whether the code that was scanned last is still in view. A camera that has stopped sees nothing. */
  get lingers() {
    return this.#running && this.#sightings.lingers;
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
      if (video.videoWidth > 0 && !this.#isPaused()) {
        const codes = await payloadsIn(video, FRAME_SIDE);
        const scan = this.#isPaused() ? null : this.#sightings.see(codes, performance.now());
        if (scan !== null) this.#onScan(scan);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  }
}
