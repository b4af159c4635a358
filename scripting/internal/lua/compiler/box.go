package compiler

import "math"

// A register holds a value that is not a number as a box: a signalling NaN with a tag and a payload. Arithmetic
// never gives such a NaN, and a number from outside goes through boxNumber, so no number can pass for a box.
const (
	payloadBits = 48
	payloadMask = 1<<payloadBits - 1

	tagSimple = 0x7ff1 << payloadBits // one of the four values below
	tagEntity = 0x7ff2 << payloadBits // the index of a living entity
	tagObject = 0x7ff3 << payloadBits // an index into rowMachine.objects
	tagList   = 0x7ff4 << payloadBits // the start and the length of a stretch of rowMachine.lists

	nilBits    = tagSimple
	falseBits  = tagSimple + 1
	trueBits   = tagSimple + 2
	opaqueBits = tagSimple + 3 // stands in for a value that only the translator knows, such as a vector

	listBits = payloadBits / 2
)

func box(tag uint64, payload int) float64 { return math.Float64frombits(tag | uint64(payload)) }

func boxNil() float64 { return math.Float64frombits(nilBits) }

func boxBool(b bool) float64 { return math.Float64frombits(falseBits + bit(b)) }

func boxNumber(x float64) float64 {
	if math.IsNaN(x) {
		return math.NaN()
	}
	return x
}

func boxList(start, length int) float64 {
	return math.Float64frombits(tagList | uint64(start)<<listBits | uint64(length))
}

func listOf(x float64) (start, length int) {
	return int(math.Float64bits(x) & payloadMask >> listBits), int(math.Float64bits(x) & (1<<listBits - 1))
}

func hasTag(x float64, tag uint64) bool { return math.Float64bits(x)&^payloadMask == tag }

func payload(x float64) int { return int(uint32(math.Float64bits(x))) }

func isNil(x float64) bool { return math.Float64bits(x) == nilBits }

// isTruthy needs only one comparison, since the bits of false follow those of nil.
func isTruthy(x float64) bool { return math.Float64bits(x)-nilBits > falseBits-nilBits }

func isSame(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
