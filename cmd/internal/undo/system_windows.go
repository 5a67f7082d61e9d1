package undo

import (
	"io/fs"
	"os"
)

const hasPermissions = false

func copyOwner(*os.Root, string, fs.FileInfo) {}
