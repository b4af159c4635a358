// Package grid finds the points near a place. The index is built from scratch
// whenever many points have moved, and allocates nothing once it has grown to size.
// Layers takes in a few changes without that.
//
// Points are sorted into the square cells of one plane, row after row, so the cells
// that a query touches in one row are one run of memory. The cells at the border
// reach to infinity: an outlier lands in one of them instead of stretching the grid.
package grid
