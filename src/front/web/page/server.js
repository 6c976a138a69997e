// Requests to edhs-gate, with the token of the stewards' link. The token is sent in a header, and nowhere else.

import { FOLDER } from "./database.js";
import { randomId } from "./display.js";

/**
 * How the last request went. "absent" is a host that has only files.
 * @type {"untried" | "absent" | "answers" | "silent" | "refuses"}
 */
let contact = "untried";

/**
 * A value that outlasts the page, if the browser lets it.
 * @param {string} name
 */
function setting(name) {
  const key = `edhs ${name} ${FOLDER}`;
  let value = "";
  return {
    get() {
      try {
        return localStorage.getItem(key) ?? value;
      } catch {
        return value;
      }
    },
    /** @param {string} given */
    set(given) {
      value = given;
      try {
        localStorage.setItem(key, given);
      } catch {
        // It serves until the page is closed.
      }
    },
  };
}

export const token = setting("token");
export const gateName = setting("gate");
if (gateName.get() === "") gateName.set(`phone ${randomId().slice(0, 4)}`);

/** The server takes 128 bytes. */
export const LONGEST_GATE_NAME = 32;

export const sharing = () => (token.get() === "" ? "absent" : contact);

/** Whether the server is worth waiting for. */
export const isShared = () => sharing() !== "absent" && sharing() !== "refuses";

/**
 * @param {string} path
 * @param {{body?: string, signal: AbortSignal}} options
 * @param {string} bearer
 */
function send(path, { body, signal }, bearer) {
  const headers = { Authorization: `Bearer ${bearer}`, ...(body && { "Content-Type": "application/json" }) };
  const method = body ? "POST" : "GET";
  return fetch(new URL(path, import.meta.url), { method, headers, body, signal, cache: "no-store", redirect: "error" });
}

/**
 * Gives edhs-gate's answer, whatever its status. Throws if there is none: a proxy's error page is not one.
 * @param {string} path
 * @param {{body?: string, signal: AbortSignal}} options
 */
export async function request(path, options) {
  try {
    const response = await send(path, options, token.get());
    const { status, headers } = response;
    if (headers.has("Edhs-Gate") && status < 500) {
      const text = await response.text();
      contact = status === 401 ? "refuses" : "answers";
      return { status, headers, text };
    }
    contact = status === 404 ? "absent" : "silent";
  } catch {
    contact = "silent";
  }
  throw new Error("the server did not answer");
}

/** @param {string} text */
export const isStewardsLink = (text) => text.includes("#steward=");

/**
 * Takes the token of a stewards' link, and the gate's name if it has one. Anyone can show a steward a link, so the
 * server must know the token, unless it is this device's first and `isOpened` in the browser.
 * @param {string} link
 * @param {boolean} isOpened
 */
export async function join(link, isOpened) {
  const members = new URLSearchParams(link.slice(link.indexOf("#") + 1).trim());
  const given = members.get("steward") ?? "";
  if (given !== token.get() && !(isOpened && token.get() === "")) {
    const response = await send("count", { signal: AbortSignal.timeout(5000) }, given).catch(() => null);
    if (!response?.ok || !response.headers.has("Edhs-Gate")) return false;
    contact = "answers";
  }
  token.set(given);
  const name = members.get("gate")?.trim();
  if (name) gateName.set(name.slice(0, LONGEST_GATE_NAME));
  return true;
}
