// Package saves stores the saves of rooms. [Store] is the interface between a server and its
// storage. A server takes a [Lock] on a room, and writes the room's saves through that lock.
//
// [Folder] keeps saves on the disk, where folder_save_files.go and folder_write.go read and write them.
// [Memory] keeps saves until the process ends, and package cluster keeps them in NATS. Every store holds
// a save in the sealed form of format.go: compressed, with a header and a checksum.
package saves
