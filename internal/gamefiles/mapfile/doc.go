// Package mapfile reads the maps, tilesets and templates of the editor Tiled, and describes them with the types
// of package tiled.
//
// Tiled has an XML and a JSON form of each file. Both are parsed into the same tree of elements, which has the
// shape of the XML form, and everything else works on that tree. As Tiled asks, unknown elements and attributes
// are ignored.
package mapfile
