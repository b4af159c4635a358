// Package values gives scripts the value types Vector2, Vector3, Color, Rect and Quaternion. They
// follow Unity: y is up, z is forward, angles are in degrees, and == tolerates rounding errors.
//
// A script may set a value's fields. Constants such as Vector3.zero are made
// anew at each use, and the types themselves are read-only.
package values
