//go:build !linux

package saves

import "os"

func syncFile(file *os.File) error { return file.Sync() }
