//go:build !purego

package compiler

import "github.com/tickwire/tickwire/internal/parallel/simd"

func init() {
	if simd.AVX2 {
		vectors.numbers = [numOps]numberLoop{
			opAdd: addAVX, opSubtract: subtractAVX, opMultiply: multiplyAVX, opDivide: divideAVX,
			opMin: minAVX, opMax: maxAVX, opToFloat: toFloatAVX,
			opFloorDivide: floorDivideAVX, opAbs: absAVX, opSqrt: sqrtAVX,
		}
		vectors.masks = [numOps]maskLoop{opLess: lessAVX, opLessEqual: lessEqualAVX, opEqual: equalAVX}
		vectors.blend = blendAVX
		vectors.loadFloats, vectors.storeFloats = loadFloatsAVX, storeFloatsAVX
	}
}

func addAVX(out, x, y *numbers, rows int)
func subtractAVX(out, x, y *numbers, rows int)
func multiplyAVX(out, x, y *numbers, rows int)
func divideAVX(out, x, y *numbers, rows int)
func minAVX(out, x, y *numbers, rows int)
func maxAVX(out, x, y *numbers, rows int)
func toFloatAVX(out, x, y *numbers, rows int)
func floorDivideAVX(out, x, y *numbers, rows int)
func absAVX(out, x, y *numbers, rows int)
func sqrtAVX(out, x, y *numbers, rows int)
func blendAVX(out, x *numbers, where *mask, rows int)
func lessAVX(out *mask, x, y *numbers, rows int)
func lessEqualAVX(out *mask, x, y *numbers, rows int)
func equalAVX(out *mask, x, y *numbers, rows int)
func loadFloatsAVX(values *numbers, first, second *float32, rows int)
func storeFloatsAVX(values *numbers, first, second *float32, rows int)
