import assert from "node:assert/strict";
import { test } from "node:test";
import { Overlay } from "../src/overlay.js";

/** Stands in for a Tape. */
const tapeOf = (...values) => ({ next: () => values.shift(), get hasMore() { return values.length > 0; } });
const playbackOf = (version, ...ids) => ({ version, tick: version, entities: new Map(ids.map((id) => [id, { id, components: {} }])) });
const [OTHER, CONFIRMED, ALIAS] = [1, 2, 99];

test("a predicted spawn is shown once, and the late playback does not bring it back after its end", () => {
  const overlay = new Overlay();
  const ids = (playback, ...confirmed) => [...overlay.layOver(playback, new Set(confirmed)).entities.keys()];
  overlay.read(tapeOf([], [[ALIAS, null, "main", ""]], ALIAS, "Position", { x: 1 }, ALIAS, "Fuse", {}));
  assert.deepEqual(ids(playbackOf(1, OTHER), OTHER), [OTHER, ALIAS]);
  assert.equal(overlay.confirmedId(ALIAS), 0);
  const spawn = overlay.entities.get(ALIAS);

  overlay.read(tapeOf([CONFIRMED], [[ALIAS, CONFIRMED, "main", "bomb"]], ALIAS, "Fuse", null));
  overlay.read(tapeOf(null, ALIAS, "Position", { x: 2 }));
  assert.deepEqual(ids(playbackOf(2, OTHER, CONFIRMED), OTHER, CONFIRMED), [OTHER, ALIAS]);
  assert.equal(overlay.entities.get(ALIAS), spawn);
  assert.deepEqual([spawn.asset, { ...spawn.components }], ["bomb", { Position: { x: 2 } }]);
  assert.deepEqual([ALIAS, OTHER].map((id) => overlay.confirmedId(id)), [CONFIRMED, OTHER]);

  overlay.read(tapeOf([], []));
  assert.deepEqual(ids(playbackOf(3, OTHER, CONFIRMED), OTHER), [OTHER]);
});

test("an object that the prediction hands back is played back again", () => {
  const [overlay, playback] = [new Overlay(), playbackOf(1, CONFIRMED)];
  overlay.read(tapeOf([CONFIRMED], [[CONFIRMED, CONFIRMED, "main", ""]]));
  const { version, entities } = overlay.layOver(playback, playback.entities);
  assert.notEqual(entities.get(CONFIRMED), playback.entities.get(CONFIRMED));
  assert.equal(overlay.layOver(playback, playback.entities).version, version);

  overlay.read(tapeOf([], []));
  assert.notEqual(overlay.layOver(playback, playback.entities).version, version);
  assert.equal(entities.get(CONFIRMED), playback.entities.get(CONFIRMED));
});
