package kit

import (
	"strconv"
	"strings"
)

// SizeInBytes reads a size such as 512, 4k or 2GiB. It is 0 for anything else.
func SizeInBytes(size string) float64 {
	digits := strings.TrimRight(size, "kKmMgGtTpPeEiBbcw")
	count, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		return 0
	}
	if digits == size {
		return float64(count)
	}
	power := strings.Index("KMGTPE", strings.ToUpper(size[len(digits):len(digits)+1])) + 1
	return float64(count) * float64(uint64(1)<<(10*power))
}

// HugeFileSize is more than a development machine can be expected to have free.
const HugeFileSize = 50 << 30
