// Package assetfile reads the JSON files of assets, and defines them in worlds.
package assetfile
