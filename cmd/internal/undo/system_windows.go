package undo

import (
	"io/fs"
	"os"
)

const hasPermissions = false

func giveAway(*os.Root, string, fs.FileInfo) {}
