// Starts the guest's page for a ticket's link, and the steward's otherwise. This is a classic script in old syntax,
// so that any browser gets far enough to learn that it is too old.

(function () {
  "use strict";

  /** @param {string} text */
  function giveUp(text) {
    const notice = /** @type {HTMLElement} */ (document.getElementById("start-notice"));
    notice.textContent = text;
    notice.hidden = false;
  }

  /** A browser that has them reads the option, which then throws, so no worker starts. */
  function hasModuleWorkers() {
    const read = new Error("the option was read");
    const throwing = function () {
      throw read;
    };
    try {
      new Worker("start.js", Object.defineProperty({}, "type", { get: throwing })).terminate();
      return false;
    } catch (error) {
      return error === read;
    }
  }

  if (!("AbortSignal" in self && "timeout" in AbortSignal && hasModuleWorkers())) {
    return giveUp("This browser is too old. The page needs Chrome 103, Firefox 114, Safari 16 (iOS 16), or later.");
  }
  if (!("WebAssembly" in self && "Tag" in WebAssembly)) {
    return giveUp("The page needs WebAssembly, which this browser has turned off, as Lockdown Mode does on an iPhone.");
  }

  const script = document.createElement("script");
  script.type = "module";
  script.src = location.hash && !location.hash.startsWith("#steward=") ? "guest.js" : "steward.js";
  script.onerror = function () {
    giveUp("A part of this page did not load. Check the network, and reload it.");
  };
  document.head.appendChild(script);
  addEventListener("hashchange", function () {
    location.reload();
  });
})();
