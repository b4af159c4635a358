package wire

import "slices"

// WithoutSections turns a batch into a partial batch that says nothing of the world, and so has no checksum. Its
// outcomes, notifications and other parts stay. Only more such batches or a keyframe may follow it. The result
// overwrites frame, which must be a well-formed batch.
func WithoutSections(frame []byte) []byte {
	var b Batch
	p := parserOf(frame[1:])
	p.maxUnpacked = MaxServerFrameBytes
	checksumEnd := len(frame) - b.parseHeader(p)
	frame = frame[:len(frame)-len(p.Rest)]
	frame[1] = frame[1]&^flagChecksum | flagPartial
	if b.HasChecksum {
		return slices.Delete(frame, checksumEnd-4, checksumEnd)
	}
	return frame
}
