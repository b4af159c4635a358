// Package simd says whether to use the loops that are written with vector instructions.
//
// Each such loop gives the same bits as the portable loop beside it. A vector loop that cannot
// handle all of its input handles the leading part, and leaves the rest to the portable loop.
// The build tag purego leaves the vector loops out.
package simd

import "golang.org/x/sys/cpu"

// AVX is set if the processor has AVX, which is enough for loops on floats alone.
var AVX = cpu.X86.HasAVX

// AVX2 is set if the processor has AVX2, and the bit instructions that came with it.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
