package wordlist

// Distance counts the bytes that have to be added, dropped, changed or swapped with a neighbour to turn a into b.
func Distance(a, b string) int {
	width := len(b) + 1
	cost := make([]int, (len(a)+1)*width)
	for i := 0; i <= len(a); i++ {
		for j := 0; j <= len(b); j++ {
			at := i*width + j
			if i == 0 || j == 0 {
				cost[at] = i + j
				continue
			}
			cost[at] = min(cost[at-width], cost[at-1], cost[at-width-1]) + 1
			if a[i-1] == b[j-1] {
				cost[at] = min(cost[at], cost[at-width-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost[at] = min(cost[at], cost[at-2*width-2]+1)
			}
		}
	}
	return cost[len(cost)-1]
}

// Nearest returns the first of the candidates that differ least from word.
func Nearest(word string, candidates []string) string {
	const mostCompared = 100
	word = word[:min(len(word), mostCompared)]
	best, least := "", 0
	for _, candidate := range candidates {
		if distance := Distance(word, candidate); best == "" || distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
