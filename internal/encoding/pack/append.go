package pack

import (
	"encoding/binary"
	"math"
)

// AppendUint appends a number that is not negative.
func AppendUint[N ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64](dst []byte, n N) []byte {
	return binary.AppendUvarint(dst, uint64(n))
}

// AppendBool appends a bool.
func AppendBool(dst []byte, is bool) []byte {
	if is {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// AppendFloat appends a float.
func AppendFloat(dst []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(x))
}

// AppendText appends a text.
func AppendText[T string | []byte](dst []byte, text T) []byte {
	return append(AppendUint(dst, len(text)), text...)
}

// AppendTexts appends a count and that many texts.
func AppendTexts(dst []byte, texts []string) []byte {
	dst = AppendUint(dst, len(texts))
	for _, text := range texts {
		dst = AppendText(dst, text)
	}
	return dst
}
