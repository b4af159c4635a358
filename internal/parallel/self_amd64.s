//go:build !purego

// Go has no call that names the running goroutine, and reading its number from a stack trace
// takes microseconds. The address of its descriptor serves as well, and is never followed.

#include "textflag.h"

TEXT ·Self(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET
