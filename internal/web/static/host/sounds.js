/** Past this many at once, a new sound is dropped. */
const MAX_VOICES = 64;
/** Decoding needs a context, and this kind needs no gesture. */
const DECODING_RATE = 48000;

/** Modules' sounds. A browser is silent until the player's first key or touch. */
export class Sounds {
  /** @type {Map<number, Promise<AudioBuffer | void>>} */
  #buffers = new Map();
  /** @type {Map<AudioBufferSourceNode, number>} what is playing, with its asset */
  #voices = new Map();
  /** @type {AudioContext | undefined} */
  #context;

  /**
   * @param {number} asset
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {() => void} onFault
   */
  add(asset, bytes, onFault) {
    this.#buffers.set(asset, new OfflineAudioContext(1, 1, DECODING_RATE).decodeAudioData(bytes.buffer).catch(onFault));
  }

  /** @param {number} asset */
  remove(asset) {
    this.#buffers.delete(asset);
    for (const [voice, playing] of this.#voices) {
      if (playing === asset) voice.stop();
    }
  }

  clear() {
    for (const asset of this.#buffers.keys()) this.remove(asset);
  }

  /**
   * @param {import("./output.js").Sound} sound
   * @param {import("./output.js").Frame | undefined} frame whose main camera listens
   */
  async play({ asset, volume, pitch, place }, frame) {
    const buffer = await this.#buffers.get(asset);
    const context = buffer && this.#buffers.has(asset) && this.#voices.size < MAX_VOICES && this.#open();
    if (!context) return;
    const { gain, pan } = place && frame ? heardFrom(place, frame) : { gain: 1, pan: 0 };
    const voice = new AudioBufferSourceNode(context, { buffer, playbackRate: pitch });
    voice.connect(new GainNode(context, { gain: volume * gain })).connect(new StereoPannerNode(context, { pan })).connect(context.destination);
    voice.onended = () => this.#voices.delete(voice);
    this.#voices.set(voice, asset);
    voice.start();
  }

  /** Sounds from before the first gesture are dropped, or they would all come at once. */
  #open() {
    if (!this.#context && navigator.userActivation?.hasBeenActive !== false) {
      const context = (this.#context = new AudioContext());
      for (const type of ["keydown", "pointerup"]) addEventListener(type, () => void context.resume(), true); // Safari starts only within a gesture
    }
    return this.#context;
  }
}

/**
 * A sound is at full volume within the camera's size of its middle, and fades with distance beyond.
 * @param {[number, number, number]} place
 * @param {import("./output.js").Frame} frame
 */
function heardFrom([x, y, z], { plane, cameras: [camera] }) {
  const right = (x - camera.x) / camera.size;
  const up = (plane === "xz" ? z - camera.z : y - camera.y) / camera.size;
  return { gain: 1 / Math.max(1, right ** 2 + up ** 2), pan: Math.max(-1, Math.min(right / 2, 1)) };
}
