package space

// Scatter returns a direction of length 1 that looks random, but follows from two numbers. It parts bodies between
// which geometry cannot decide.
func Scatter(a, b uint64) Point {
	hash := Mix(a, b)
	direction := Point{X: float64(int16(hash>>48) | 1), Y: float64(int16(hash >> 32))}
	return direction.Times(1 / direction.Length())
}

// Mix returns a hash of two numbers.
func Mix(a, b uint64) uint64 {
	hash := (a*0x9E3779B97F4A7C15 ^ b) * 0xD6E8FEB86659FD93
	return (hash ^ hash>>32) * 0xD6E8FEB86659FD93
}
