// Package portable has the functions of package math whose last bits depend on the processor, in versions that
// give the same bits everywhere. Lua's math uses them, and so should a predicted rule in Go.
//
// The results are those of package math on a current amd64 processor. Only for extreme arguments may they be more
// accurate. The methods and their coefficients are the classic ones of the Cephes and fdlibm libraries.
//
// Go may fuse a product with a sum, which skips a rounding. So every product that reaches a sum is converted to
// float64 here, and so is every product that is returned. The conversion forbids the fusing.
package portable

// polynomial returns the value at x of a polynomial whose coefficients are listed from the highest power down.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
