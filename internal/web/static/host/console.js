import { make } from "./dom.js";

const MAX_LINES = 500;
/** How near the end the reader must be for new lines to scroll, in pixels. */
const FOLLOWING = 24;

/** The latest lines that modules have printed. */
export class Console {
  node = make("div", { className: "tw-console", role: "log", tabIndex: 0 });
  #isFollowing = true;

  constructor() {
    const { node } = this;
    node.onscroll = () => (this.#isFollowing = node.scrollHeight - node.scrollTop - node.clientHeight < FOLLOWING);
  }

  /** @param {string} line */
  print(line) {
    this.node.append(make("div", {}, line));
    if (this.node.childElementCount > MAX_LINES) this.node.firstElementChild?.remove();
  }

  /** Is apart from print, since it makes the browser lay the lines out. */
  follow() {
    if (this.#isFollowing) this.node.scrollTop = this.node.scrollHeight;
  }
}
