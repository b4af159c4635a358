// With --watch, a banner over the game says what is wrong with the latest edit.

import { element, setText } from "../host/dom.js";
import { byId } from "./dom.js";

const REFRESH_MS = 500;

/**
 * Keeps the banner up to date for as long as the page is open.
 * @param {import("../host/host.js").ModuleHost} host
 */
export async function showProblems(host) {
  const text = element("pre");
  const button = element("button", "", "Hide");
  const banner = byId("problems");
  let dismissed = "";
  banner.append(text, button);
  button.onclick = () => {
    dismissed = text.textContent;
    banner.hidden = true;
  };
  for (;;) {
    const problems = [await fetchRefusal(), ...host.problems()].filter(Boolean).join("\n\n");
    if (!problems) dismissed = "";
    setText(text, problems);
    banner.hidden = problems === dismissed || !problems;
    await new Promise((done) => setTimeout(done, REFRESH_MS));
  }
}

/** Returns why the server has refused the latest edit, or an empty text. */
async function fetchRefusal() {
  if (document.hidden) return "";
  try {
    const response = await fetch("watch");
    const reasons = response.ok && (await response.text());
    return reasons ? `The edit was refused, and the old code runs on.\n${reasons}` : "";
  } catch {
    return ""; // The page has other ways to say that the server is gone.
  }
}
