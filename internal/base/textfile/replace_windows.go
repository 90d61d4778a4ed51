package textfile

import (
	"io/fs"
	"os"
	"syscall"
)

func hasOtherNames(path string, _ fs.FileInfo) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}

// copyOwner has nothing to do, since a new file takes its access rights from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

// raise ends the program, which cannot send itself a signal here.
func raise(os.Signal) {
	const interrupted = 130
	os.Exit(interrupted)
}
