// Package simd says whether to use the loops that are written with vector instructions.
//
// Each such loop takes the leading part of its input for which it can give the same bits as
// the portable loop beside it, which does the rest. The build tag purego leaves them out.
package simd

import "golang.org/x/sys/cpu"

// AVX2 is set if the processor has AVX2, and the bit instructions that came with it.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
