// Package grid finds the points near a position. The index is built from scratch whenever many points have
// moved, and allocates nothing once it has grown to size. Layers applies a few changes without such a rebuild.
//
// Points are sorted into the square cells of one plane, row after row, so the cells
// that a query touches in one row are one run of memory. The cells at the border
// reach to infinity: an outlier lands in one of them instead of stretching the grid.
package grid
