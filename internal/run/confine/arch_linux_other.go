//go:build linux && !amd64 && !arm64

package confine

// auditArch is 0 where no filter has been written.
const auditArch = 0

var archFileCalls []fileCall
